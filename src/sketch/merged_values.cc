#include "src/sketch/merged_values.h"

#include <algorithm>
#include <cmath>
#include <string>

#include "src/data/residuals.h"
#include "src/runtime/error.h"
#include "src/sketch/cut_rule.h"

namespace reproboost {
namespace {

// A column with bins to spare has one for each value: its minimum, and all cuts but the last.
ResidualSurvey SurveyOfSpareColumns(const Cuts& cuts, size_t max_bin) {
  constexpr float kFirstInexactInteger = 0x1p24F;
  ResidualSurvey survey;
  for (size_t column = 0; column < cuts.columns(); ++column) {
    const std::span<const float> own = cuts.Of(column);
    const float largest = std::max(-cuts.min_values[column], cuts.max_values[column]);
    if (cuts.is_categorical[column] || own.size() >= BinBudget(max_bin, cuts.has_missing[column])) {
      survey.watch.push_back(Watch::kNothing);
    } else {
      survey.watch.push_back(largest < kFirstInexactInteger ? Watch::kReals : Watch::kEverything);
      survey.values.push_back(cuts.min_values[column]);
      survey.values.insert(survey.values.end(), own.begin(), own.end() - 1);
    }
    survey.starts.push_back(survey.values.size());
  }
  survey.extremes.assign(2 * survey.values.size(), ResidualSurvey::kUnseen);
  return survey;
}

bool LosesMeaning(const ResidualSurvey& survey, size_t column) {
  size_t seen = 0;
  size_t merged = 0;
  for (size_t place = survey.starts[column]; place < survey.starts[column + 1]; ++place) {
    if (!survey.HasSeen(place)) continue;
    ++seen;
    const double spread = survey.Spread(place);
    const double size = std::abs(survey.values[place]);
    // Only numbers too small for float32 can lie so far apart, and any number of them may.
    if (spread > 0x1p-20 * size) return true;
    // Float64's own rounding, as between 0.1 + 0.2 and 0.3, is better merged.
    if (spread >= 1 || spread > 0x1p-32 * size) ++merged;
  }
  // Among a few hundred ordinary numbers, two often meet by chance.
  return merged > 0 && 8 * merged >= seen;
}

}  // namespace

void WarnOfMergedValues(const Dataset& dataset, const Cuts& cuts, size_t max_bin,
                        const Context& context) {
  ResidualSurvey survey = SurveyOfSpareColumns(cuts, max_bin);
  if (survey.values.empty()) return;
  if (context.has_listener()) dataset.Survey(survey, context);
  dataset.workers().MaxEach(survey.extremes);

  constexpr size_t kMostNamed = 20;
  std::string named;
  size_t count = 0;
  for (size_t column = 0; column < cuts.columns(); ++column) {
    if (!LosesMeaning(survey, column) || ++count > kMostNamed) continue;
    named += Concat(named.empty() ? "" : ", ", dataset.schema().Describe(column), " (",
                    cuts.Of(column).size(), " left)");
  }
  if (count == 0) return;
  context.Warn(Concat("the conversion to float32 merges distinct values, so that there are fewer ",
                      "bins for ", named,
                      count > kMostNamed ? Concat(" and ", count - kMostNamed, " more") : "",
                      "; subtract an offset from large values such as times, scale tiny ones up, "
                      "or make ids categorical"));
}

}  // namespace reproboost
