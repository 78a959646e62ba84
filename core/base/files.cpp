#include "core/base/files.h"

#include <unistd.h>

#include <array>
#include <cerrno>
#include <memory>
#include <random>
#include <system_error>

#include "core/base/error.h"

namespace idem {
namespace {

namespace fs = std::filesystem;

struct CloseFile {
  void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

std::string lastError() { return std::generic_category().message(errno); }

[[noreturn]] void refuseWrite(const std::string& cause) { refuse("cannot be written: {}", cause); }

File openForWriting(const fs::path& path, const char* mode) {
  File file(std::fopen(path.c_str(), mode));
  if (!file) refuseWrite(lastError());
  return file;
}

}  // namespace

std::string readFileStart(const fs::path& path, std::size_t mostBytes) {
  const File file(std::fopen(path.c_str(), "rb"));
  if (!file) refuse("cannot be read: {}", lastError());
  std::string text;
  std::array<char, 1U << 16U> block{};
  while (text.size() < mostBytes && !std::feof(file.get())) {
    const std::size_t wanted = std::min(block.size(), mostBytes - text.size());
    text.append(block.data(), std::fread(block.data(), 1, wanted, file.get()));
    if (std::ferror(file.get())) refuse("cannot be read: {}", lastError());
  }
  return text;
}

void replaceFile(const fs::path& path, const std::function<void(const fs::path&)>& write) {
  std::error_code error;
  const fs::file_status old = fs::status(path, error);
  if (fs::exists(old) && !fs::is_regular_file(old)) refuseWrite(say("it is not a regular file"));
  if (fs::exists(old) && access(path.c_str(), W_OK) != 0) refuseWrite(lastError());
  // Through a link, it is the linked file that changes.
  const fs::path target = fs::exists(old) ? fs::canonical(path, error) : path;
  const fs::path temporary =
      target.parent_path() / fmt::format(".idemlab-{:08x}.part", std::random_device{}());
  const File file = openForWriting(temporary, "wbx");
  try {
    if (fs::exists(old)) fs::permissions(temporary, old.permissions(), error);
    write(temporary);
    if (fsync(fileno(file.get())) != 0) refuseWrite(lastError());
    fs::rename(temporary, target, error);
    if (error) refuseWrite(error.message());
  } catch (...) {
    fs::remove(temporary, error);
    throw;
  }
}

Sink sinkTo(std::FILE* stream) {
  return [stream](std::string_view text) {
    if (std::fwrite(text.data(), 1, text.size(), stream) != text.size() || std::fflush(stream) != 0) {
      refuseWrite(lastError());
    }
  };
}

void writeFile(const fs::path& path, const std::function<void(const Sink&)>& write) {
  const auto writeTo = [&](const fs::path& file) { write(sinkTo(openForWriting(file, "wb").get())); };
  std::error_code ignored;
  if (fs::is_other(path, ignored)) {
    writeTo(path);
  } else {
    replaceFile(path, writeTo);
  }
}

void writeFile(const fs::path& path, std::string_view text) {
  writeFile(path, [&](const Sink& sink) { sink(text); });
}

}  // namespace idem
