#include "src/collective/workers.h"

#include <algorithm>
#include <array>
#include <map>
#include <string_view>
#include <utility>

#include "src/runtime/error.h"

namespace reproboost {
namespace {

constexpr uint64_t kLastStep = ~uint64_t{0};
constexpr size_t kCauseWords = 256;
constexpr size_t kFrameWords = 560;  // Enough for a tree's count of exponents.

// Whether all workers have the same value shows in the sum of these, which is cheaper than a list.
uint64_t Scrambled(uint64_t value) {
  value = (value + 1) * 0x9E3779B97F4A7C15U;
  return (value ^ (value >> 29)) * 0xBF58476D1CE4E5B9U;
}

using Facts = std::map<std::string, std::string>;

Facts FactsOf(std::span<const std::string> names_and_texts) {
  Facts facts;
  for (size_t i = 0; i < names_and_texts.size(); i += 2) {
    facts[names_and_texts[i]] += Concat("'", names_and_texts[i + 1], "' ");
  }
  return facts;
}

}  // namespace

Workers::Workers(size_t rank, size_t count, Allreduce allreduce)
    : rank_(rank), count_(count), allreduce_(std::move(allreduce)) {
  if (rank >= count) Reject("there is no worker ", rank, " among ", count);
}

const std::shared_ptr<Workers>& Workers::Alone() {
  static const auto alone = std::make_shared<Workers>(0, 1, nullptr);
  return alone;
}

std::vector<std::vector<std::string>> Workers::GatherTexts(std::span<const std::string> own) {
  std::string characters;
  std::vector<size_t> lengths;
  for (const std::string& text : own) {
    characters += text;
    lengths.push_back(text.size());
  }
  const auto all_characters = Gather<char>(characters);
  const auto all_lengths = Gather<size_t>(lengths);
  std::vector<std::vector<std::string>> all(count_);
  for (size_t worker = 0; worker < count_; ++worker) {
    const char* next = all_characters[worker].data();
    for (const size_t length : all_lengths[worker]) {
      all[worker].emplace_back(next, next + length);
      next += length;
    }
  }
  return all;
}

void Workers::RequireSame(const ParamTexts& facts) {
  if (is_alone()) return;
  std::vector<std::string> own;
  size_t hash = 0;
  for (const auto& [name, text] : facts) {
    own.insert(own.end(), {name, text});
    hash += std::hash<std::string>()(Concat(name, '\0', text));
  }
  if (Sum(Scrambled(hash)) == count_ * Scrambled(hash)) return;

  const auto all = GatherTexts(own);
  for (size_t worker = 1; worker < count_; ++worker) {
    Facts first = FactsOf(all.front());
    Facts other = FactsOf(all[worker]);
    for (const auto& [name, text] : first) other.try_emplace(name, "unset ");
    for (const auto& [name, text] : other) {
      const std::string& first_text = first.try_emplace(name, "unset ").first->second;
      if (text == first_text) continue;
      Reject("the workers differ in ", name, ": it is ", first_text, "on worker 0, but ", text,
             "on worker ", worker);
    }
  }
}

void Workers::Finish(const std::optional<std::string>& failure) {
  if (is_alone() || has_ended_) return;
  SendFrame(kLastStep, {}, failure);
  has_ended_ = true;
}

void Workers::Reduce(std::span<int64_t> words, Reduction reduction) {
  if (is_alone()) return;
  if (has_ended_) Fail(ErrorKind::kWorker, "the workers have parted; start a new training");
  const bool fits = reduction == Reduction::kWrappingSum && words.size() <= kFrameWords;
  SendFrame(2 * words.size() + static_cast<size_t>(reduction), words.first(fits ? words.size() : 0),
            std::nullopt);
  if (!fits && !words.empty()) Transport(words, reduction);
}

void Workers::SendFrame(uint64_t step, std::span<int64_t> words,
                        const std::optional<std::string>& failure) {
  std::array<int64_t, 2 + kFrameWords> frame = {failure ? 1 : 0,
                                                static_cast<int64_t>(Scrambled(step))};
  std::ranges::copy(words, frame.begin() + 2);
  Transport(frame, Reduction::kWrappingSum);
  if (frame[0] != 0) return ShareCause(failure);
  if (static_cast<uint64_t>(frame[1]) != count_ * Scrambled(step)) {
    has_ended_ = true;
    Fail(ErrorKind::kWorker, "the workers are out of step; all must make the same calls, and a ",
         "callback that stops the training must do so on all of them");
  }
  std::copy_n(frame.begin() + 2, words.size(), words.begin());
}

void Workers::ShareCause(const std::optional<std::string>& failure) {
  auto claim = static_cast<int64_t>(failure ? count_ - rank_ : 0);
  Transport({&claim, 1}, Reduction::kMax);
  const size_t first_to_fail = count_ - claim;
  std::array<int64_t, kCauseWords> words{};
  auto* cause = reinterpret_cast<char*>(words.data());
  if (failure && first_to_fail == rank_) failure->copy(cause, sizeof(words) - 1);
  Transport(words, Reduction::kWrappingSum);
  has_ended_ = true;
  if (!failure) Fail(ErrorKind::kWorker, "worker ", first_to_fail, " failed: ", cause);
}

void Workers::Transport(std::span<int64_t> words, Reduction reduction) {
  has_ended_ = true;  // Unless it succeeds.
  allreduce_(words, reduction);
  has_ended_ = false;
}

// Each worker fills its own stretch of a list of zeros, and the lists are added.
std::vector<std::vector<std::byte>> Workers::GatherBytes(std::span<const std::byte> own) {
  std::vector<size_t> starts(count_ + 1);
  std::fill(starts.begin() + static_cast<ptrdiff_t>(rank_) + 1, starts.end(), own.size());
  SumEach(std::span(starts));
  std::vector<int64_t> words(CeilDiv(starts.back(), sizeof(int64_t)));
  auto* bytes = reinterpret_cast<std::byte*>(words.data());
  std::ranges::copy(own, bytes + starts[rank_]);
  SumEach(std::span(words));
  std::vector<std::vector<std::byte>> all(count_);
  for (size_t worker = 0; worker < count_; ++worker) {
    all[worker].assign(bytes + starts[worker], bytes + starts[worker + 1]);
  }
  return all;
}

}  // namespace reproboost
