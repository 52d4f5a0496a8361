// Usage: predict MODEL VALUE... Prints the prediction for one row, in hex.
#include <xgboost/c_api.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

int main(int count, char** arguments) {
  std::vector<float> row;
  for (int i = 2; i < count; ++i) row.push_back(std::strtof(arguments[i], nullptr));
  BoosterHandle booster = nullptr;
  DMatrixHandle matrix = nullptr;
  bst_ulong size = 0;
  const float* predicted = nullptr;
  if (count < 2 || XGBoosterCreate(nullptr, 0, &booster) != 0 ||
      XGBoosterLoadModel(booster, arguments[1]) != 0 ||
      XGDMatrixCreateFromMat(row.data(), 1, row.size(), NAN, &matrix) != 0 ||
      XGBoosterPredict(booster, matrix, 0, 0, 0, &size, &predicted) != 0) {
    std::puts(XGBGetLastError());
    return EXIT_FAILURE;
  }
  std::printf("%a", predicted[0]);
  return XGDMatrixFree(matrix) + XGBoosterFree(booster);
}
