#include "src/rules/category_smoothing.h"

#include <limits>

#include "src/runtime/number_text.h"

namespace reproboost {

CategorySmoothing CategorySmoothing::Parse(Settings& settings) {
  return {settings.TakeOr("cat_smooth", "0").NonNegative(),
          settings.TakeOr("cat_l2", "0").NonNegative(),
          static_cast<uint32_t>(settings.TakeOr("min_data_per_group", "0")
                                    .Integer(0, std::numeric_limits<int32_t>::max()))};
}

ParamTexts CategorySmoothing::Texts() const {
  ParamTexts texts;
  if (smooth != 0) texts.emplace_back("cat_smooth", FloatText(smooth));
  if (l2 != 0) texts.emplace_back("cat_l2", FloatText(l2));
  if (least_group != 0) texts.emplace_back("min_data_per_group", std::to_string(least_group));
  return texts;
}

}  // namespace reproboost
