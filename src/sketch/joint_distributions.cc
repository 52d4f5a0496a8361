#include "src/sketch/joint_distributions.h"

#include <utility>
#include <vector>

#include "src/numeric/float_bits.h"

namespace reproboost {
namespace {

// The keys that share some leading bits, and the ranks that they cover.
struct Bracket {
  uint32_t first_key;
  uint64_t first_rank;
  uint64_t end_rank;
};

class JointDistributions final : public Distributions {
 public:
  JointDistributions(std::unique_ptr<LocalDistributions> own, Workers& workers)
      : own_(std::move(own)), workers_(workers), totals_(own_->Totals()) {
    workers.SumEach(std::span(totals_));
  }

  std::vector<ColumnTotal> Totals() override { return totals_; }

  // Finds each value's key a bit at a time, from the top.
  std::vector<RankedValue> Select(std::span<const RankQuery> queries) override {
    std::vector<Bracket> brackets;
    for (const RankQuery& query : queries) brackets.push_back({0, 0, totals_[query.column].weight});
    for (uint32_t bit = uint32_t{1} << 31; bit != 0; bit >>= 1) Halve(queries, bit, brackets);
    std::vector<RankedValue> values;
    for (const auto [key, first_rank, end_rank] : brackets) {
      values.push_back({first_rank, end_rank - first_rank, ValueOfKey(key)});
    }
    return values;
  }

 private:
  void Halve(std::span<const RankQuery> queries, uint32_t bit, std::span<Bracket> brackets) {
    // Neighbouring queries in one bracket share a question.
    std::vector<KeyQuery> middles;
    std::vector<size_t> places(queries.size());
    for (size_t i = 0; i < queries.size(); ++i) {
      const KeyQuery middle{static_cast<uint32_t>(queries[i].column), brackets[i].first_key | bit};
      if (middles.empty() || middles.back() != middle) middles.push_back(middle);
      places[i] = middles.size() - 1;
    }
    std::vector<uint64_t> below = own_->WeightsBelow(middles);
    workers_.SumEach(std::span(below));
    for (size_t i = 0; i < queries.size(); ++i) {
      const uint64_t middle_rank = below[places[i]];
      if (queries[i].rank < middle_rank) {
        brackets[i].end_rank = middle_rank;
      } else {
        brackets[i].first_key |= bit;
        brackets[i].first_rank = middle_rank;
      }
    }
  }

  std::unique_ptr<LocalDistributions> own_;
  Workers& workers_;
  std::vector<ColumnTotal> totals_;
};

}  // namespace

std::unique_ptr<Distributions> OverWorkers(std::unique_ptr<LocalDistributions> own,
                                           Workers& workers) {
  if (workers.is_alone()) return own;
  return std::make_unique<JointDistributions>(std::move(own), workers);
}

}  // namespace reproboost
