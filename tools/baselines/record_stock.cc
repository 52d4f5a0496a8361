// Adds the environment's XGBoost to stock.txt. It is apart from the driver, which links no XGBoost.
#include <exception>
#include <iostream>

#include "tools/baselines/stock_cuts.h"

int main(int argc, char** argv) {
  if (argc != 2) {
    std::cerr << "usage: record_stock FILE\n";
    return 2;
  }
  try {
    auto baselines = reproboost::check::Baselines::Read(argv[1]);
    reproboost::check::RecordStockCuts(baselines);
    baselines.Write(argv[1]);
  } catch (const std::exception& error) {
    std::cerr << "record_stock: " << error.what() << '\n';
    return 2;
  }
}
