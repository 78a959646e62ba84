#pragma once

#include <cstddef>
#include <vector>

namespace idem {

void* allocateBig(std::size_t bytes);
void freeBig(void* memory, std::size_t bytes) noexcept;

/// Asks for huge pages on large blocks: page faults otherwise cost a large run more than the model does.
template <class T>
struct BigAllocator {
  using value_type = T;

  BigAllocator() = default;
  template <class Other>
  BigAllocator(const BigAllocator<Other>& /*other*/) {}

  T* allocate(std::size_t count) { return static_cast<T*>(allocateBig(count * sizeof(T))); }
  void deallocate(T* memory, std::size_t count) noexcept { freeBig(memory, count * sizeof(T)); }
  bool operator==(const BigAllocator&) const = default;
};

template <class T>
using BigVector = std::vector<T, BigAllocator<T>>;

}  // namespace idem
