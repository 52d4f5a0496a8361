#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <numeric>

#include "src/conformance/reference/reference.h"
#include "src/numeric/elementary.h"

namespace reproboost::reference {
namespace {

double Share(uint64_t hash) { return std::ldexp(static_cast<double>((hash >> 11) + 1), -53); }

// The size from which a row is always kept, if those that share their leading bits had one size.
double Threshold(const std::vector<float>& sizes, int64_t wanted) {
  std::map<uint32_t, std::vector<double>> groups;
  int64_t certain = 0;
  for (const float size : sizes) {
    if (size == 0) continue;
    groups[std::bit_cast<uint32_t>(size) >> 21].push_back(size);
    ++certain;
  }
  if (certain <= wanted) return 0;
  double threshold = 0;
  double of_small = 0;
  for (const auto& [bits, group] : groups) {
    if (certain < wanted && threshold <= Sum(group) / static_cast<double>(group.size())) break;
    of_small += Sum(group);
    certain -= std::ssize(group);
    if (certain < wanted) threshold = of_small / static_cast<double>(wanted - certain);
  }
  return threshold;
}

}  // namespace

Draws::Draws(const TreeParams& params, size_t round, size_t tree)
    : params(params), hash(M(M(M(params.seed) ^ round) ^ tree)) {}

std::vector<bool> Draws::KeptRows(std::span<const uint64_t> keys) const {
  std::vector<bool> kept;
  for (const uint64_t key : keys) {
    kept.push_back(static_cast<double>(M(Stream(0, 0) ^ key) >> 32) <
                   std::floor(std::ldexp(params.subsample, 32)));
  }
  return kept;
}

std::vector<float> Draws::Factors(const Table& table, std::span<const uint64_t> keys,
                                  std::span<const Gradients> outputs) const {
  std::vector<float> sizes;
  double rows = 0;
  for (size_t row = 0; row < table.rows(); ++row) {
    double squares = 0;
    for (const Gradients& output : outputs) {
      const auto [g, h] = output[row];
      squares += double{g} * g + 0.1 * h * h;
    }
    sizes.push_back(static_cast<float>(std::sqrt(squares)));
    rows += table.Weight(row) > 0 ? 1 : 0;
  }
  const double threshold =
      Threshold(sizes, std::max<int64_t>(static_cast<int64_t>(rows * params.subsample), 1));
  std::vector<float> factors;
  for (size_t row = 0; row < table.rows(); ++row) {
    const double chance = sizes[row] >= threshold ? 1 : sizes[row] / threshold;
    factors.push_back(Share(M(Stream(0, 0) ^ keys[row])) <= chance ? static_cast<float>(1 / chance)
                                                                   : 0);
  }
  return factors;
}

std::set<uint32_t> Draws::BarredColumns(const Table& table, size_t depth, int32_t node) const {
  std::vector<uint32_t> left(table.columns.size());
  std::iota(left.begin(), left.end(), 0);
  std::set<uint32_t> barred;
  const auto draw = [&](uint64_t purpose, uint64_t instance, float share) {
    std::ranges::sort(left, {}, [&](uint32_t column) -> std::pair<float, uint64_t> {
      const uint64_t ticket = M(Stream(purpose, instance) ^ M(column));
      if (table.feature_weights.empty()) return {0, ticket};
      return {static_cast<float>(-WideLog(Share(ticket)) /
                                 std::max(table.feature_weights[column], 1e-6F)),
              column};
    });
    const int count = std::max(1, static_cast<int>(share * static_cast<float>(left.size())));
    barred.insert(left.begin() + count, left.end());
    left.resize(count);
  };
  draw(1, 0, params.colsample_bytree);
  draw(2, depth, params.colsample_bylevel);
  draw(3, node, params.colsample_bynode);
  return barred;
}

// Gram and Schmidt's vectors, from sums of four even draws.
std::vector<Gradients> Draws::Projected(std::span<const Gradients> outputs,
                                        size_t components) const {
  using Vector = std::vector<double>;
  const auto dot = [](const Vector& a, const Vector& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
  };
  std::vector<Vector> basis;
  std::vector<Gradients> projected(components);
  for (Gradients& pairs : projected) {
    Vector own(outputs.size());
    for (size_t i = 0; i < 4 * own.size(); ++i)
      own[i / 4] += Share(M(Stream(6, basis.size()) ^ M(i))) - 0.5;
    for (const Vector& earlier : basis) {
      std::ranges::transform(
          own, earlier, own.begin(),
          [along = dot(own, earlier)](double a, double b) { return a - along * b; });
    }
    std::ranges::transform(own, own.begin(),
                           [length = std::sqrt(dot(own, own))](double a) { return a / length; });
    basis.push_back(own);

    for (size_t row = 0; row < outputs.front().size(); ++row) {
      RealSum sum{};
      for (size_t k = 0; k < own.size(); ++k) {
        sum = {sum.g + own[k] * outputs[k][row].g, sum.h + own[k] * own[k] * outputs[k][row].h};
      }
      pairs.push_back({static_cast<float>(sum.g), static_cast<float>(sum.h)});
    }
  }
  return projected;
}

std::set<size_t> Draws::Dropped(const DropoutParams& dropout, std::span<const Tree> trees) const {
  std::set<size_t> dropped;
  if (trees.empty() || Share(Stream(5, 0)) <= dropout.skip) return dropped;
  std::vector<double> stakes;
  for (const Tree& tree : trees) stakes.push_back(dropout.is_by_weight ? tree.weight : 1);
  const double total = Sum(stakes);
  for (size_t i = 0; i < trees.size(); ++i) {
    if (Share(M(Stream(5, 1) ^ M(i))) * total <=
        dropout.rate * stakes[i] * static_cast<double>(trees.size()))
      dropped.insert(i);
  }
  std::partial_sum(stakes.begin(), stakes.end(), stakes.begin());
  if (dropped.empty() && dropout.drops_one) {
    dropped.insert(std::ranges::lower_bound(stakes, Share(Stream(5, 2)) * stakes.back()) -
                   stakes.begin());
  }
  return dropped;
}

}  // namespace reproboost::reference
