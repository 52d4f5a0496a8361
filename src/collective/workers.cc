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

using Facts = std::map<std::string, std::string>;

Facts FactsOf(std::span<const std::string> names_and_texts) {
  Facts facts;
  for (size_t i = 0; i < names_and_texts.size(); i += 2) {
    facts[names_and_texts[i]] += Concat("'", names_and_texts[i + 1], "' ");
  }
  return facts;
}

}  // namespace

Workers::Workers(size_t rank, size_t count, std::shared_ptr<Transport> transport)
    : rank_(rank), count_(count), transport_(std::move(transport)) {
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
  if (AllHave(hash)) return;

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
  Exchange(kLastStep, {}, Reduction::kWrappingSum, failure);
  has_ended_ = true;
}

void Workers::Reduce(std::span<int64_t> words, Reduction reduction) {
  if (is_alone()) return;
  if (has_ended_) Fail(ErrorKind::kWorker, "the workers have parted; start a new training");
  Exchange(2 * words.size() + static_cast<size_t>(reduction), words, reduction, std::nullopt);
}

void Workers::Exchange(uint64_t kind, std::span<int64_t> words, Reduction reduction,
                       const std::optional<std::string>& failure) {
  has_ended_ = true;  // Unless it succeeds.
  const Agreement agreement = transport_->Reduce({kind, failure.has_value()}, words, reduction);
  if (agreement == Agreement::kOutOfStep) {
    Fail(ErrorKind::kWorker, "the workers are out of step; all must make the same calls, and a ",
         "callback that stops the training must do so on all of them");
  }
  has_ended_ = false;
  if (agreement != Agreement::kAll) ShareCause(failure);
}

void Workers::ShareCause(const std::optional<std::string>& failure) {
  const size_t first_to_fail = Min(static_cast<int64_t>(failure ? rank_ : count_));
  std::array<int64_t, kCauseWords> words{};
  auto* cause = reinterpret_cast<char*>(words.data());
  if (failure && first_to_fail == rank_) failure->copy(cause, sizeof(words) - 1);
  SumEach(std::span<int64_t>(words));
  has_ended_ = true;
  if (!failure) Fail(ErrorKind::kWorker, "worker ", first_to_fail, " failed: ", cause);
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
