#include "src/boost/known_answers.h"

#include "src/conformance/reference/reference.h"
#include "src/model/digest.h"
#include "tests/support/backend_test.h"
#include "tests/support/faulty_backend.h"
#include "tests/support/matchers.h"

namespace reproboost {
namespace {

TEST(KnownModels, HaveTheReferencesDigests) {
  for (const KnownModel& known : KnownModels()) {
    const Model model = reference::Train({known.columns, known.labels, known.weights},
                                         ParseParams(known.params), KnownModel::kRounds);
    EXPECT_EQ(Digest(model), known.digest) << known.name;
    EXPECT_GT(model.trees.back().nodes.size(), 3) << known.name;
  }
}

using KnownAnswers = BackendTest;
RB_TEST_ON_ALL_BACKENDS(KnownAnswers);

TEST_P(KnownAnswers, AreGivenByASoundBackend) {
  EXPECT_NO_THROW(RequireKnownAnswers(*backend_, context_));
}

TEST_P(KnownAnswers, RefuseAFaultyOne) {
  for (const auto& [stage, named] : {std::pair{"exp-log", "log(10)"},
                                     {"exact-sum", "an exact sum"},
                                     {"partition", "a dense logistic model"},
                                     {"model", "a dense logistic model"}}) {
    const auto faulty = WithFault(Open(context_), stage);
    EXPECT_THAT([&] { RequireKnownAnswers(*faulty, context_); },
                FailsWith(Concat("is refused: it gives the wrong answer for ", named)));
  }
}

}  // namespace
}  // namespace reproboost
