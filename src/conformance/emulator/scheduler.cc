#include "src/conformance/emulator/scheduler.h"

#include <algorithm>
#include <cstring>
#include <deque>
#include <numeric>
#include <utility>
#include <vector>

#include "src/conformance/emulator/fiber.h"
#include "src/conformance/problems/random.h"
#include "src/runtime/error.h"

namespace reproboost::emulator {
namespace {

constexpr unsigned kResidentBlocks = 3;

struct Block;

struct Thread {
  unsigned index = 0;
  Block* block = nullptr;
  Fiber* fiber = nullptr;
};

// Threads wait here until `size` of them have come to the same place in the source.
struct Meeting {
  std::vector<Thread*> waiting;
  int site = 0;
};

struct Warp {
  Meeting meeting;
  // Two sets in turn, as a lane may offer again before the others have read.
  std::array<std::array<uint64_t, kLanes>, 2> offers{};
  unsigned turn = 0;
};

struct Block {
  std::vector<Thread> threads;
  std::vector<Warp> warps;
  std::vector<std::byte> shared;
  Meeting barrier;
  unsigned index = 0;
  unsigned running = 0;
};

// Per host thread, so that trainings in several threads do not meet.
thread_local Random dice(0);
thread_local std::deque<Fiber> fibers;

class Grid;
thread_local Grid* grid = nullptr;

class Grid {
 public:
  Grid(unsigned blocks, unsigned threads, size_t shared_bytes, const std::function<void()>& kernel)
      : kernel_(kernel), unstarted_(blocks), resident_(std::min(blocks, kResidentBlocks)) {
    gridDim.x = blocks;
    blockDim.x = threads;
    std::iota(unstarted_.begin(), unstarted_.end(), 0U);
    dice.Shuffle(unstarted_);
    while (fibers.size() < resident_.size() * threads) fibers.emplace_back();
    size_t next_fiber = 0;
    for (Block& block : resident_) {
      block.shared.resize(shared_bytes);
      block.warps.resize(threads / kLanes);
      for (unsigned index = 0; index < threads; ++index) {
        block.threads.push_back({index, &block, &fibers[next_fiber++]});
      }
      StartNext(block);
    }
  }

  void Run() {
    while (!runnable_.empty()) {
      std::swap(runnable_[dice.Below(runnable_.size())], runnable_.back());
      current_ = runnable_.back();
      runnable_.pop_back();
      threadIdx.x = current_->index;
      blockIdx.x = current_->block->index;
      current_->fiber->Resume();
      if (current_->block->running == 0 && !unstarted_.empty()) StartNext(*current_->block);
    }
    for (const Block& block : resident_) {
      if (block.running == 0) continue;
      Fail(ErrorKind::kDevice, "emulator: ", block.running, " threads of block ", block.index,
           " wait at a barrier or warp operation that others never reach");
    }
  }

  Thread& current() const { return *current_; }

  void Yield() {
    runnable_.push_back(current_);
    current_->fiber->Suspend();
  }

  // Returns after the meeting. A thread that comes from another site waits for ever.
  void Meet(Meeting& meeting, size_t size, int site, unsigned* turn = nullptr) {
    if (meeting.waiting.empty()) meeting.site = site;
    if (meeting.site == site) meeting.waiting.push_back(current_);
    if (meeting.waiting.size() == size) {
      runnable_.insert(runnable_.end(), meeting.waiting.begin(), meeting.waiting.end());
      meeting.waiting.clear();
      if (turn != nullptr) *turn ^= 1;
    }
    current_->fiber->Suspend();
  }

 private:
  static void RunThread() {
    grid->kernel_();
    --grid->current_->block->running;
  }

  void StartNext(Block& block) {
    FillWithGarbage(block.shared);
    block.index = unstarted_.back();
    block.running = block.threads.size();
    for (Thread& thread : block.threads) {
      thread.fiber->Start(RunThread);
      runnable_.push_back(&thread);
    }
    unstarted_.pop_back();
  }

  const std::function<void()>& kernel_;
  std::vector<unsigned> unstarted_;
  std::vector<Block> resident_;
  std::vector<Thread*> runnable_;
  Thread* current_ = nullptr;
};

}  // namespace

void Seed(uint64_t seed) { dice = Random(seed); }

void FillWithGarbage(std::span<std::byte> memory) {
  for (size_t first = 0; first < memory.size(); first += sizeof(uint64_t)) {
    const uint64_t garbage = dice.Next();
    std::memcpy(&memory[first], &garbage, std::min(sizeof(garbage), memory.size() - first));
  }
}

void RunGrid(unsigned blocks, unsigned threads, size_t shared_bytes,
             const std::function<void()>& kernel) {
  Grid launched(blocks, threads, shared_bytes, kernel);
  grid = &launched;
  launched.Run();
  grid = nullptr;
}

void* BlockMemory() { return grid->current().block->shared.data(); }

void Yield() { grid->Yield(); }

void BlockBarrier(int site) {
  Block& block = *grid->current().block;
  grid->Meet(block.barrier, block.threads.size(), site);
}

const std::array<uint64_t, kLanes>& WarpExchange(uint64_t offer, int site) {
  const Thread& thread = grid->current();
  Warp& warp = thread.block->warps[thread.index / kLanes];
  std::array<uint64_t, kLanes>& offers = warp.offers[warp.turn];
  offers[thread.index % kLanes] = offer;
  grid->Meet(warp.meeting, kLanes, site, &warp.turn);
  return offers;
}

}  // namespace reproboost::emulator
