// Edges of the rules that whole trainings almost never reach.
#include <gtest/gtest.h>

#include <utility>

#include "src/rules/category_form.h"
#include "src/rules/tree_sample.h"

namespace reproboost {
namespace {

TEST(RowSample, KeepsARowOnlyBelowTheThreshold) {
  // SplitMix64's first output from a seed of 0 is 0xE220A8397B1DCDAF.
  EXPECT_FALSE((RowSample{7, 0xE220A839}.Keeps(7)));
  EXPECT_TRUE((RowSample{7, 0xE220A83A}.Keeps(7)));
}

TEST(CategoryForm, ChildrenOfEqualWeightKeepTheFormOfVersionOne) {
  const auto form_of = [](int left, int right) {
    const CategoryForm form =
        FormOf({left, right, /*missing_left=*/false, 5, /*has_missing=*/false}, kDefaultAlgorithm);
    return std::pair(form.is_mirrored, form.missing_left);
  };
  EXPECT_EQ(form_of(8, 8), std::pair(false, false));
  EXPECT_EQ(form_of(9, 8), std::pair(false, true));
  EXPECT_EQ(form_of(8, 9), std::pair(true, true));
}

}  // namespace
}  // namespace reproboost
