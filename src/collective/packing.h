// Integers in no more bits than they need, for the way between workers.
//
// Words come in *lanes* of 64, each of every other word, since a histogram's gradients and hessians
// alternate and differ in size. A lane leaves out its zeros, the low bits that are zero in all its
// words, and the high bits that only repeat their signs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace reproboost {

using Message = std::vector<uint8_t>;

// Appends to the message.
void Pack(std::span<const int64_t> words, Message& message);

enum class Unpacking { kReplace, kAdd, kMax };

// Combines each word with its packed counterpart. Throws unless just that many were packed.
void Unpack(std::span<const uint8_t> packed, Unpacking how, std::span<int64_t> words);

}  // namespace reproboost
