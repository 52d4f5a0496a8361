#pragma once

#include <optional>
#include <string>
#include <vector>

#include "src/numeric/wide_integer.h"

namespace reproboost {

// What a stage produced, as named series of numbers, to be compared bit for bit.
class Outcome {
 public:
  // Each appends to the series of that name. All NaNs count as one value.
  void AddFloat(const std::string& series, float value);
  void AddDouble(const std::string& series, double value);
  void AddInteger(const std::string& series, Int128 value);

  std::vector<double> Values(const std::string& series) const;
  std::string Digest() const;

  // Such as "bins of column 2[17] is 4, expected 5"; empty if there is none.
  std::optional<std::string> FirstDifferenceFrom(const Outcome& expected) const;

 private:
  enum class Kind { kFloat, kDouble, kInteger };

  struct Series {
    std::string name;
    Kind kind;
    std::vector<Int128> bits;

    double Value(size_t index) const;
    std::string Text(size_t index) const;
  };

  void Add(const std::string& series, Kind kind, Int128 bits);

  std::vector<Series> series_;
};

}  // namespace reproboost
