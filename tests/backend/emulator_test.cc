// The emulator must expose the faults that it is trusted to expose.
#include <cuda_platform.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <set>
#include <vector>

#include "src/backend/cuda/warp.h"
#include "src/conformance/emulator/cards.h"
#include "src/conformance/emulator/usage.h"
#include "tests/support/matchers.h"

namespace reproboost::emulated_gpu {
namespace {

constexpr unsigned kThreads = 64;

class Emulator : public testing::Test {
 protected:
  // What the kernel leaves in `size` zeros, under each of five schedules.
  template <typename T>
  std::set<std::vector<T>> Results(void (*kernel)(T*), size_t blocks, size_t size) const {
    std::set<std::vector<T>> results;
    for (uint64_t seed = 0; seed < 5; ++seed) {
      emulator::Seed(seed);
      DeviceBuffer<T> out(device_);
      device_.Launch("test", kernel, {blocks, kThreads, kThreads * sizeof(int)}, out.Zeros(size));
      results.insert(out.Download(size));
    }
    return results;
  }

  const Context context_{1};
  const Device device_{context_, 0, {}};
};

__global__ void FloatSumKernel(float* total) {
  atomicAdd(total, 1 / static_cast<float>(1 + ThreadIndex()));
}

TEST_F(Emulator, ScheduleAloneChangesAFloatSum) {
  EXPECT_GT(Results(FloatSumKernel, 8, 1).size(), 1);
}

template <bool kWaits>
__global__ void ReverseKernel(int* out) {
  auto* shared = static_cast<int*>(SharedMemory());
  shared[threadIdx.x] = static_cast<int>(threadIdx.x);
  if (kWaits) __syncthreads();
  out[threadIdx.x] = shared[kThreads - 1 - threadIdx.x];
}

TEST_F(Emulator, MissingBarrierChangesTheResult) {
  std::vector<int> reversed;
  for (int value = kThreads; value-- > 0;) reversed.push_back(value);
  EXPECT_THAT(Results(ReverseKernel<true>, 1, kThreads), testing::ElementsAre(reversed));
  EXPECT_THAT(Results(ReverseKernel<false>, 1, kThreads), testing::Each(testing::Ne(reversed)));
}

// log[0] counts the entries that follow it.
__global__ void LogBlocksKernel(unsigned* log) { log[1 + atomicAdd(log, 1U)] = blockIdx.x; }

TEST_F(Emulator, BlocksInterleave) {
  for (std::vector<unsigned> log : Results(LogBlocksKernel, 2, 1 + 2 * kThreads)) {
    const auto changes = std::unique(log.begin() + 1, log.end()) - log.begin();
    EXPECT_GT(changes, 10);
  }
}

__global__ void DivergentBarrierKernel(int* /*out*/) {
  if (threadIdx.x != 3) __syncthreads();
}

__global__ void DivergentShuffleKernel(int* out) {
  if (Lane() < 16) {
    *out = __shfl_sync(kWholeWarp, 1, 0);
  } else {
    *out = __shfl_sync(kWholeWarp, 2, 0);
  }
}

TEST_F(Emulator, DivergenceIsAnError) {
  EXPECT_THAT([&] { Results(DivergentBarrierKernel, 1, 1); }, FailsWith("others never reach"));
  EXPECT_THAT([&] { Results(DivergentShuffleKernel, 1, 1); }, FailsWith("others never reach"));
}

__global__ void WarpKernel(unsigned* out) {
  unsigned* own = out + 4 * threadIdx.x;
  own[0] = ReduceToFirstLane(threadIdx.x, Plus());
  own[1] = ReduceToAllLanes(threadIdx.x, Plus());
  const auto [through_own, total] = SumLanes(threadIdx.x);
  own[2] = through_own;
  own[3] = total;
}

TEST_F(Emulator, AReductionReachesOnlyTheFirstLaneUnlessItIsHandedOn) {
  const auto results = Results(WarpKernel, 1, 4 * kThreads);
  ASSERT_EQ(results.size(), 1);
  const auto sum = [](unsigned first, unsigned last) {
    return (first + last) * (last - first + 1) / 2;
  };
  for (unsigned thread = 0; thread < kThreads; ++thread) {
    const unsigned* own = &results.begin()->at(4 * thread);
    const unsigned first = thread - thread % kWarpSize;
    const unsigned total = sum(first, first + kWarpSize - 1);
    EXPECT_EQ(own[0] == total, thread == first) << thread;
    EXPECT_THAT((std::array{own[1], own[2], own[3]}),
                testing::ElementsAre(total, sum(first, thread), total));
  }
}

__global__ void ReadSharedKernel(int* out) { *out = *static_cast<int*>(SharedMemory()); }

TEST_F(Emulator, FreshMemoryHoldsGarbage) {
  EXPECT_EQ(Results(ReadSharedKernel, 1, 1).size(), 5);
  const DeviceBuffer<uint64_t> fresh(device_, 4);
  EXPECT_THAT(fresh.Download(4), testing::Each(testing::Ne(0)));
}

TEST_F(Emulator, MisuseOfTheRuntimeIsAnError) {
  const DeviceBuffer<int> buffer(device_, 4);
  EXPECT_THAT([&] { buffer.Download(5); }, FailsWith("invalid argument"));
  EXPECT_THAT([&] { device_.Launch("test", ReadSharedKernel, {1, 2048}, buffer.data()); },
              FailsWith("invalid configuration"));
  EXPECT_THAT([&] { DeviceBuffer<int>(device_, size_t{1} << 40); }, FailsWith("out of memory"));
  // An error that was reported does not come back.
  EXPECT_EQ(Results(ReverseKernel<true>, 1, kThreads).size(), 1);
}

TEST_F(Emulator, ACopyReadsItsSourceOnlyWhenTheHostWaits) {
  DeviceBuffer<int> buffer(device_, 1);
  int value = 1;
  ASSERT_EQ(cudaMemcpyAsync(buffer.data(), &value, sizeof(value), cudaMemcpyHostToDevice),
            cudaSuccess);
  value = 2;
  EXPECT_THAT(buffer.Download(1), testing::ElementsAre(2));
  buffer.Upload({&value, 1});
  value = 3;
  EXPECT_THAT(buffer.Download(1), testing::ElementsAre(2));
}

TEST_F(Emulator, StagedCopiesOfAnySizeSurviveTheReuseOfTheirSource) {
  std::vector<DeviceBuffer<int>> buffers;
  std::vector<int> source;
  // Within a slab, to its end, beyond it, and beyond one copy.
  for (const size_t size : {1, 100'000, 200'000, 7, 300'000, 300'000, 9'000'000, 5}) {
    source.assign(size, static_cast<int>(buffers.size()));
    buffers.emplace_back(device_).Upload(source);
  }
  for (int index = 0; const DeviceBuffer<int>& buffer : buffers) {
    EXPECT_EQ(std::ranges::count(buffer.Download(buffer.size()), index++), buffer.size());
  }
}

TEST_F(Emulator, AFailureToFreeIsReportedOnceByTheNextCall) {
  DeviceBuffer<int> buffer(device_, 1);
  emulator::fails_to_free = true;
  {
    const DeviceBuffer<int> doomed(device_, 1);
  }
  emulator::fails_to_free = false;
  EXPECT_EQ(cudaGetLastError(), cudaSuccess);
  EXPECT_THAT([&] { buffer.Download(1); }, FailsWith("free memory"));
  buffer.Zeros(1);
  EXPECT_THAT(buffer.Download(1), testing::ElementsAre(0));
}

TEST_F(Emulator, EachCardHasItsOwnLimitsAndTheCallersStaysCurrent) {
  const auto launch_with_200_kb = [&](int card) {
    const Device device(context_, card, {});
    const Device::Scope scope(device);
    const DeviceBuffer<int> out(device, 1);
    device.Launch("test", ReadSharedKernel, {1, kWarpSize, 200 << 10}, out.data());
    return device.multiprocessors();
  };
  EXPECT_EQ(launch_with_200_kb(emulator::kH100), 132);
  int current = -1;
  ASSERT_EQ(cudaGetDevice(&current), cudaSuccess);
  EXPECT_EQ(current, emulator::kSmallCard);
  EXPECT_THAT([&] { launch_with_200_kb(emulator::kSmallCard); },
              FailsWith("invalid configuration"));
}

}  // namespace
}  // namespace reproboost::emulated_gpu
