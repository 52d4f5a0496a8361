#include "src/predict/stock_intercepts.h"

#include <array>
#include <cfloat>
#include <cstdint>

namespace reproboost {
namespace {

// The constants of Arm's Optimized Routines. Each piece has a centre c, given as 1 / c and log c.
struct Piece {
  double inverse;
  double log;
};
constexpr auto kPieces = std::to_array<Piece>({
    {0x1.661ec79f8f3bep+0, -0x1.57bf7808caadep-2},
    {0x1.571ed4aaf883dp+0, -0x1.2bef0a7c06ddbp-2},
    {0x1.49539f0f010b0p+0, -0x1.01eae7f513a67p-2},
    {0x1.3c995b0b80385p+0, -0x1.b31d8a68224e9p-3},
    {0x1.30d190c8864a5p+0, -0x1.6574f0ac07758p-3},
    {0x1.25e227b0b8ea0p+0, -0x1.1aa2bc79c8100p-3},
    {0x1.1bb4a4a1a343fp+0, -0x1.a4e76ce8c0e5ep-4},
    {0x1.12358f08ae5bap+0, -0x1.1973c5a611cccp-4},
    {0x1.0953f419900a7p+0, -0x1.252f438e10c1ep-5},
    {0x1.0000000000000p+0, 0x0.0p+0},
    {0x1.e608cfd9a47acp-1, 0x1.aa5aa5df25984p-5},
    {0x1.ca4b31f026aa0p-1, 0x1.c5e53aa362eb4p-4},
    {0x1.b2036576afce6p-1, 0x1.526e57720db08p-3},
    {0x1.9c2d163a1aa2dp-1, 0x1.bc2860d224770p-3},
    {0x1.886e6037841edp-1, 0x1.1058bc8a07ee1p-2},
    {0x1.767dcf5534862p-1, 0x1.4043057b6ee09p-2},
});
// Of r^2, r^3 and r^4 in log(1 + r).
constexpr std::array kCoefficients = {-0x1.ffffef20a4123p-2, 0x1.5575b0be00b6ap-2,
                                      -0x1.00ea348b88334p-2};
constexpr float kFirstPieceStart = 0x1.66p-1F;

}  // namespace

float StockLog(float x) {
  if (IsNan(x) || x < FLT_MIN || x > FLT_MAX) return Log(x);
  // x = 2^k z, where z is below twice the first piece's start. The pieces hold equally many floats.
  constexpr int kFractionBits = 23;
  const int32_t distance = BitCast<int32_t>(x) - BitCast<int32_t>(kFirstPieceStart);
  const int k = distance >> kFractionBits;
  const Piece piece = kPieces[(distance >> (kFractionBits - 4)) & 15];
  const double r = x * PowerOfTwo(-k) * piece.inverse - 1;
  const double tail = kCoefficients[0] + r * kCoefficients[1] + r * r * kCoefficients[2];
  return static_cast<float>((piece.log + k * kLn2 + r) + r * r * tail);
}

std::vector<float> StockIntercepts(const Objective& objective, std::span<const float> base_scores) {
  std::vector<float> margins = objective.MarginsOf(base_scores);
  for (size_t output = 0; output < margins.size(); ++output) {
    const float score = base_scores[output];
    if (objective.link == Link::kExp) margins[output] = StockLog(score);
    if (objective.link == Link::kSigmoid)
      margins[output] = -StockLog(1 / objective.StorableScore(score) - 1);
  }
  return margins;
}

}  // namespace reproboost
