#include <iostream>

#include "src/conformance/driver.h"

int main(int argc, char** argv) {
  return reproboost::check::RunDriver({argv, argv + argc}, reproboost::Implementations(), std::cout,
                                      std::cerr);
}
