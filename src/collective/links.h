// Mail over TCP, under a watchdog.
//
// A thread of its own serves the connections and sends a heartbeat on each, whatever the worker is
// doing. When one closes or falls silent, that thread passes the cause on to the other neighbours,
// and they to theirs. From then on, no worker waits for a message.
#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <map>
#include <memory>

#include "src/collective/butterfly.h"

namespace reproboost {

struct Patience {
  // For a message. A worker that sends no heartbeat is given up after half of it, or a minute.
  std::chrono::duration<double> timeout = std::chrono::minutes(30);
  // Asked during a wait, on the waiting thread. May be null.
  std::function<bool()> should_stop = nullptr;
};

// Takes over the connected sockets, which are by the neighbour's rank.
std::shared_ptr<Mail> OverSockets(size_t rank, const std::map<size_t, int>& sockets,
                                  Patience patience);

}  // namespace reproboost
