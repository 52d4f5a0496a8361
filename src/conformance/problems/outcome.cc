#include "src/conformance/problems/outcome.h"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <limits>

#include "src/model/hasher.h"
#include "src/runtime/error.h"

namespace reproboost {
namespace {

// IEEE 754 leaves the sign and payload of a NaN open.
template <typename Real>
Real Canonical(Real value) {
  return std::isnan(value) ? std::numeric_limits<Real>::quiet_NaN() : value;
}

std::string Decimal(Int128 value) {
  std::string digits;
  for (Int128 rest = value; digits.empty() || rest != 0; rest /= 10) {
    digits.insert(digits.begin(), static_cast<char>('0' + std::abs(static_cast<int>(rest % 10))));
  }
  return value < 0 ? "-" + digits : digits;
}

}  // namespace

void Outcome::AddFloat(const std::string& series, float value) {
  Add(series, Kind::kFloat, BitCast<uint32_t>(Canonical(value)));
}

void Outcome::AddDouble(const std::string& series, double value) {
  Add(series, Kind::kDouble, BitCast<uint64_t>(Canonical(value)));
}

void Outcome::AddInteger(const std::string& series, Int128 value) {
  Add(series, Kind::kInteger, value);
}

void Outcome::Add(const std::string& series, Kind kind, Int128 bits) {
  const auto found = std::find_if(series_.rbegin(), series_.rend(),
                                  [&](const Series& own) { return own.name == series; });
  (found == series_.rend() ? series_.emplace_back(Series{series, kind, {}}) : *found)
      .bits.push_back(bits);
}

double Outcome::Series::Value(size_t index) const {
  if (kind == Kind::kFloat) return BitCast<float>(static_cast<uint32_t>(bits[index]));
  if (kind == Kind::kDouble) return BitCast<double>(static_cast<uint64_t>(bits[index]));
  return static_cast<double>(bits[index]);
}

std::string Outcome::Series::Text(size_t index) const {
  if (kind == Kind::kInteger) return Decimal(bits[index]);
  const double value = Value(index);
  return Concat(std::setprecision(kind == Kind::kFloat ? 9 : 17), value, " (", std::hexfloat, value,
                ")");
}

std::vector<double> Outcome::Values(const std::string& series) const {
  const auto found = std::ranges::find(series_, series, &Series::name);
  if (found == series_.end()) Reject("the outcome has no series '", series, "'");
  std::vector<double> values(found->bits.size());
  for (size_t index = 0; index < values.size(); ++index) values[index] = found->Value(index);
  return values;
}

std::string Outcome::Digest() const {
  Hasher hasher;
  for (const Series& series : series_) {
    hasher.AddInteger(series.bits.size());
    for (const Int128 bits : series.bits) {
      hasher.AddInteger(static_cast<uint64_t>(bits));
      hasher.AddInteger(static_cast<uint64_t>(bits >> 64));
    }
  }
  return hasher.Hex();
}

std::optional<std::string> Outcome::FirstDifferenceFrom(const Outcome& expected) const {
  for (size_t i = 0; i < std::min(series_.size(), expected.series_.size()); ++i) {
    const Series& own = series_[i];
    const Series& other = expected.series_[i];
    if (own.name != other.name) return Concat("has ", own.name, ", expected ", other.name);
    const auto [here, there] = std::ranges::mismatch(own.bits, other.bits);
    if (here != own.bits.end() && there != other.bits.end()) {
      const size_t index = here - own.bits.begin();
      return Concat(own.name, "[", index, "] is ", own.Text(index), ", expected ",
                    other.Text(index));
    }
    if (own.bits.size() != other.bits.size()) {
      return Concat(own.name, " has ", own.bits.size(), " elements, expected ", other.bits.size());
    }
  }
  if (series_.size() == expected.series_.size()) return std::nullopt;
  return Concat("has ", series_.size(), " series, expected ", expected.series_.size());
}

}  // namespace reproboost
