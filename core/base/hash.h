#pragma once

#include <cstdint>
#include <string_view>

namespace idem {

/// The SplitMix64 finaliser. Results reach traces and files, so these must never change.
constexpr std::uint64_t scramble(std::uint64_t value) {
  value = (value ^ (value >> 30U)) * 0xbf58476d1ce4e5b9U;
  value = (value ^ (value >> 27U)) * 0x94d049bb133111ebU;
  return value ^ (value >> 31U);
}

constexpr std::uint64_t combine(std::uint64_t hash, std::uint64_t value) {
  return scramble(hash + (value + 1) * 0x9e3779b97f4a7c15U);
}

/// FNV-1a, the same on every platform.
constexpr std::uint64_t stableHash(std::string_view text) {
  std::uint64_t hash = 0xcbf29ce484222325U;
  for (const char byte : text) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3U;
  return scramble(hash);
}

}  // namespace idem
