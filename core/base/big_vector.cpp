#include "core/base/big_vector.h"

#include <sys/mman.h>

#include <new>

namespace idem {
namespace {

constexpr std::size_t kHugePageBytes = std::size_t{2} << 20U;

}  // namespace

void* allocateBig(std::size_t bytes) {
  if (bytes < kHugePageBytes) return ::operator new(bytes);
  void* memory = ::operator new(bytes, std::align_val_t{kHugePageBytes});
#ifdef MADV_HUGEPAGE
  madvise(memory, bytes, MADV_HUGEPAGE);
#endif
  return memory;
}

void freeBig(void* memory, std::size_t bytes) noexcept {
  if (bytes < kHugePageBytes) {
    ::operator delete(memory);
  } else {
    ::operator delete(memory, std::align_val_t{kHugePageBytes});
  }
}

}  // namespace idem
