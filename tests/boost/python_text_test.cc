#include "src/boost/python_text.h"

#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <tuple>
#include <vector>

namespace reproboost {
namespace {

// The expected texts here are what Python 3.12 prints.
TEST(PythonText, NumbersAreSpeltAsInPythonAndTheHexReadsBack) {
  using Limits = std::numeric_limits<double>;
  const std::vector<std::tuple<double, const char*, const char*>> numbers = {
      {0.0, "0.0", "0x0.0p+0"},
      {-0.0, "-0.0", "-0x0.0p+0"},
      {3.0, "3.0", "0x1.8000000000000p+1"},
      {-0.1, "-0.1", "-0x1.999999999999ap-4"},
      {100000.0, "100000.0", "0x1.86a0000000000p+16"},
      {1e-4, "0.0001", "0x1.a36e2eb1c432dp-14"},
      {9.9e-5, "9.9e-05", "0x1.9f3c70c996b76p-14"},
      {1e15, "1000000000000000.0", "0x1.c6bf526340000p+49"},
      {9999999999999998.0, "9999999999999998.0", "0x1.1c37937e07fffp+53"},
      {1e16, "1e+16", "0x1.1c37937e08000p+53"},
      {1.5e300, "1.5e+300", "0x1.1eb2d66005835p+997"},
      {Limits::denorm_min(), "5e-324", "0x0.0000000000001p-1022"},
      {Limits::max(), "1.7976931348623157e+308", "0x1.fffffffffffffp+1023"},
      {Limits::infinity(), "inf", "inf"},
      {-Limits::infinity(), "-inf", "-inf"},
  };
  for (const auto& [value, decimal, hex] : numbers) {
    EXPECT_EQ(PythonDecimal(value), decimal);
    EXPECT_EQ(PythonHex(value), hex);
    EXPECT_EQ(ParsePythonHex(hex), value);
  }
  EXPECT_EQ(PythonDecimal(-Limits::quiet_NaN()), "nan");
  EXPECT_EQ(PythonHex(-Limits::quiet_NaN()), "nan");
  EXPECT_TRUE(std::isnan(ParsePythonHex("nan").value_or(0)));
}

TEST(PythonText, OtherHexIsRefused) {
  for (const char* text : {"", "1.5", "0x", "0x1.8000000000000p+1 ", "0x1.0000000000000p+9999"}) {
    EXPECT_EQ(ParsePythonHex(text), std::nullopt) << text;
  }
}

TEST(PythonText, TextsAreQuotedAsInPython) {
  EXPECT_EQ(PythonQuoted(""), "''");
  EXPECT_EQ(PythonQuoted("it's"), R"("it's")");
  EXPECT_EQ(PythonQuoted(R"("a")"), R"('"a"')");
  EXPECT_EQ(PythonQuoted(R"('a" \)"), R"('\'a" \\')");
  EXPECT_EQ(PythonQuoted("\t\n\r\x01\x7f"), R"('\t\n\r\x01\x7f')");
  EXPECT_EQ(PythonQuoted("é漢😀"), "'é漢😀'");
  EXPECT_EQ(PythonQuoted("\u00a0\u2028\U000e0001"), "'\\xa0\\u2028\\U000e0001'");
}

}  // namespace
}  // namespace reproboost
