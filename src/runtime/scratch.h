// Working memory for a *team*: the threads that work on one item together. That is one thread on
// the host, and a block of them on a device. All of its threads make the same calls, which are:
//
//   ForEach(count, visit)      visit(i) once for each i, on any of the threads; then all wait
//   Stride(range, visit)       the same, without the wait. The calls must not depend on one another
//   StrideInOrder(range, visit)  as Stride, but each thread makes its calls in ascending order
//   Once(visit)                visit() on one thread; then all wait
//   Add(total, amount)         to an int64_t that other threads may be adding to
//   Sort(keys, count)          ascending
//   Wait()
#pragma once

#include <cstddef>

#include "src/runtime/host_device.h"

namespace reproboost {

class Scratch {
 public:
  static constexpr size_t kAlignment = 64;

  RB_HOST_DEVICE explicit Scratch(std::byte* memory) : next_(memory) {}

  // Take types in descending order of their alignment.
  template <typename T>
  RB_HOST_DEVICE T* Take(size_t count) {
    T* taken = reinterpret_cast<T*>(next_);
    next_ += count * sizeof(T);
    return taken;
  }

 private:
  std::byte* next_;
};

}  // namespace reproboost
