// An ordinary XGBoost program. Linking it with libreproboost_updater.so registers the updater.
#include <xgboost/c_api.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

namespace {

void Check(int status) {
  if (status == 0) return;
  std::fprintf(stderr, "%s\n", XGBGetLastError());
  std::abort();
}

// The same rows, starting from any of them.
std::string Train(int first_row) {
  constexpr int kRows = 5000;
  std::vector<float> cells;
  std::vector<float> labels;
  for (int i = 0; i < kRows; ++i) {
    const auto x = static_cast<float>((first_row + i) % kRows) / kRows;
    cells.insert(cells.end(), {x, std::fmod(x * 7919, 1.0F)});
    labels.push_back(x * x + cells.back());
  }
  DMatrixHandle matrix = nullptr;
  Check(XGDMatrixCreateFromMat(cells.data(), kRows, 2, NAN, &matrix));
  Check(XGDMatrixSetFloatInfo(matrix, "label", labels.data(), kRows));

  BoosterHandle booster = nullptr;
  Check(XGBoosterCreate(&matrix, 1, &booster));
  Check(XGBoosterSetParam(booster, "updater", "grow_reproboost"));
  Check(XGBoosterSetParam(booster, "subsample", "0.8"));
  // XGBoost's own estimate of this could vary with the order of the rows.
  Check(XGBoosterSetParam(booster, "base_score", "0.5"));
  for (int round = 0; round < 20; ++round) Check(XGBoosterUpdateOneIter(booster, round, matrix));

  bst_ulong size = 0;
  const char* bytes = nullptr;
  Check(XGBoosterSaveModelToBuffer(booster, R"({"format": "ubj"})", &size, &bytes));
  std::string model(bytes, size);
  Check(XGBoosterFree(booster));
  Check(XGDMatrixFree(matrix));
  return model;
}

}  // namespace

int main() {
  const bool is_same = Train(0) == Train(1234);
  std::puts(is_same ? "two orders of the rows give the same bytes" : "the models differ");
  return is_same ? EXIT_SUCCESS : EXIT_FAILURE;
}
