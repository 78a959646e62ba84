#include <absl/container/flat_hash_map.h>

#include <nlohmann/json.hpp>

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/logs/log_lines.h"

namespace idem {

namespace {

/// Makes a cell of each value outside lists, under its dotted path.
class Flattener : public nlohmann::json::json_sax_t {
 public:
  explicit Flattener(LogRecords& records) : records_(records) {}

  void read(std::string_view line, int number) {
    line_ = number;
    if (!line.starts_with('{')) refuseAt(line_, "expected one JSON object on each line");
    path_.clear();
    nlohmann::json::sax_parse(line, this);
    addCell(LogRecords::kWholeRecord, line);
    records_.recordEnds.push_back(static_cast<std::uint32_t>(records_.cellEnds.size()));
    records_.lines.push_back(line_);
  }

  bool null() override { return add(""); }
  bool boolean(bool value) override { return add(value ? "true" : "false"); }
  bool number_integer(number_integer_t value) override { return add(fmt::format_int(value).c_str()); }
  bool number_unsigned(number_unsigned_t value) override { return add(fmt::format_int(value).c_str()); }
  /// As it was written, since a long ID does not survive a double. The parser has put in the locale's point.
  bool number_float(number_float_t /*value*/, const string_t& text) override {
    return add(replaced(text, ",", "."));
  }
  bool string(string_t& text) override { return add(text); }
  bool binary(binary_t& /*bytes*/) override { return true; }

  bool start_object(std::size_t /*size*/) override {
    checkDepth();
    if (!prefixes_.empty()) path_ += '.';
    prefixes_.push_back(path_.size());
    return true;
  }
  bool key(string_t& name) override {
    path_.replace(prefixes_.back(), std::string::npos, name);
    return true;
  }
  bool end_object() override {
    prefixes_.pop_back();

    return true;
  }
  bool start_array(std::size_t /*size*/) override {
    checkDepth();
    ++lists_;
    return true;
  }
  bool end_array() override {
    --lists_;
    return true;
  }

  bool parse_error(std::size_t position, const std::string& /*token*/,
                   const nlohmann::json::exception& error) override {
    if (contains(error.what(), "UTF-8")) refuseAt(line_, "this is not UTF-8 text; save the file as UTF-8");
    refuseAt(line_, "the JSON {} at character {}; a log has one whole object on each line",
             contains(error.what(), "unexpected end of input") ? "breaks off" : "goes wrong", position);
  }

 private:
  void checkDepth() const {
    if (prefixes_.size() + lists_ == limit::kKeyParts)
      refuseAt(line_, "a row may be nested at most {} deep", limit::kKeyParts);
  }

  bool add(std::string_view text) {
    if (lists_ > 0) return true;
    const auto [entry, added] = known_.try_emplace(path_, known_.size());
    if (added) records_.fields.push_back(path_);
    if (known_.size() > limit::kLogFields)
      refuseAt(line_, "a log may have at most {} fields", grouped(limit::kLogFields));
    addCell(entry->second, text);
    return true;
  }

  void addCell(LogRecords::Field field, std::string_view text) {
    records_.bytes += text;
    records_.cellEnds.push_back(static_cast<std::uint32_t>(records_.bytes.size()));
    records_.cellFields.push_back(field);
  }

  LogRecords& records_;
  absl::flat_hash_map<std::string, LogRecords::Field> known_;
  std::string path_;
  /// How much of the path belongs to each open object.
  std::vector<std::size_t> prefixes_;
  std::size_t lists_ = 0;
  int line_ = 0;
};

}  // namespace

LogRecords readJsonRecords(std::string_view text, Progress* progress) {
  LogRecords records;
  records.lines.reserve(countLines(text));
  records.bytes.reserve(2 * text.size());
  LogLines lines(text, progress);
  Flattener flattener(records);
  for (std::string_view line = lines.next(); !line.empty(); line = lines.next()) {
    if (!trimmed(line).empty()) flattener.read(trimmed(line), lines.number());
  }
  return records;
}

}  // namespace idem
