// An allreduce of packed words, from messages between pairs of workers.
//
// The workers sit at the corners of a cube, and each trades with the one along each of its edges. A
// long list is halved at each step on the way in and joined on the way out, so a worker sends less
// than twice its length, however many workers there are. Those beyond the last power of two are
// each the guest of one in the cube.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "src/collective/packing.h"
#include "src/collective/transport.h"

namespace reproboost {

// One worker's end of its ways to the others. Messages arrive whole and in order, or not at all.
class Mail {
 public:
  static constexpr size_t kLongestMessage = size_t{8} << 20;

  virtual ~Mail() = default;
  // Does not wait.
  virtual void Send(size_t rank, Message message) = 0;
  virtual Message Receive(size_t rank) = 0;
};

// Those that a worker trades with.
std::vector<size_t> NeighboursOf(size_t rank, size_t workers);

// Whoever owns the mail decides when this worker leaves, and later exchanges then fail.
std::shared_ptr<Transport> Butterfly(size_t rank, size_t workers, std::weak_ptr<Mail> mail);

}  // namespace reproboost
