#include "tests/support/stock_xgboost.h"

#include <xgboost/c_api.h>

#include <algorithm>
#include <bit>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <utility>

#include "src/model/read_model.h"
#include "src/runtime/error.h"

namespace reproboost::stock {
namespace {

using Json = nlohmann::json;

void Check(int status) {
  if (status != 0) throw std::runtime_error(XGBGetLastError());
}

std::string ArrayInterface(const std::vector<float>& values, const std::vector<size_t>& shape) {
  return Json{{"data", {reinterpret_cast<uintptr_t>(values.data()), true}},
              {"shape", shape},
              {"typestr", "<f4"},
              {"version", 3}}
      .dump();
}

template <typename T>
std::span<const T> FromArrayInterface(const char* text) {
  const Json json = Json::parse(text);
  return {std::bit_cast<const T*>(json["data"][0].get<uintptr_t>()),
          json["shape"][0].get<size_t>()};
}

std::vector<float> RowByRow(const Table& table) {
  std::vector<float> cells;
  for (size_t row = 0; row < table.rows(); ++row) {
    for (const std::vector<float>& column : table.columns) cells.push_back(column[row]);
  }
  return cells;
}

// Hands XGBoost one batch.
struct Feeder {
  DMatrixHandle proxy = nullptr;
  std::string cells;
  std::string weights;
  std::vector<std::string> types;
  bool done = false;

  static void Reset(void* self) { static_cast<Feeder*>(self)->done = false; }

  static int Next(void* self) {
    Feeder& feeder = *static_cast<Feeder*>(self);
    if (std::exchange(feeder.done, true)) return 0;
    Check(XGProxyDMatrixSetDataDense(feeder.proxy, feeder.cells.c_str()));
    std::vector<const char*> types;
    for (const std::string& type : feeder.types) types.push_back(type.c_str());
    Check(XGDMatrixSetStrFeatureInfo(feeder.proxy, "feature_type", types.data(), types.size()));
    if (!feeder.weights.empty()) {
      Check(XGDMatrixSetInfoFromInterface(feeder.proxy, "weight", feeder.weights.c_str()));
    }
    return 1;
  }
};

}  // namespace

std::string Version() {
  int major = 0;
  int minor = 0;
  int patch = 0;
  XGBoostVersion(&major, &minor, &patch);
  return Concat(major, ".", minor, ".", patch);
}

Matrix::Matrix(void* handle) : handle_(handle, XGDMatrixFree) {}

Matrix Matrix::FromLibsvm(const std::string& path) {
  DMatrixHandle handle = nullptr;
  const Json config{{"uri", path + "?format=libsvm"}, {"silent", 1}};
  Check(XGDMatrixCreateFromURI(config.dump().c_str(), &handle));
  return Matrix(handle);
}

Matrix Matrix::Raw(const Table& table) {
  DMatrixHandle handle = nullptr;
  Check(XGDMatrixCreateFromMat(RowByRow(table).data(), table.rows(), table.columns.size(), kMissing,
                               &handle));
  Matrix matrix(handle);
  Check(XGDMatrixSetInfoFromInterface(handle, "label",
                                      ArrayInterface(table.labels, {table.rows()}).c_str()));
  return matrix;
}

Matrix Matrix::Quantile(const Table& table, size_t max_bin, void* reference) {
  const std::vector<float> cells = RowByRow(table);
  Feeder feeder;
  feeder.types = table.FeatureTypes();
  feeder.cells = ArrayInterface(cells, {table.rows(), table.columns.size()});
  if (!table.weights.empty()) feeder.weights = ArrayInterface(table.weights, {table.rows()});
  Check(XGProxyDMatrixCreate(&feeder.proxy));
  const Matrix proxy(feeder.proxy);
  const std::string config = Concat(R"({"missing": NaN, "nthread": 1, "max_bin": )", max_bin, "}");
  DMatrixHandle handle = nullptr;
  Check(XGQuantileDMatrixCreateFromCallback(&feeder, feeder.proxy, reference, Feeder::Reset,
                                            Feeder::Next, config.c_str(), &handle));
  return Matrix(handle);
}

Matrix Matrix::Sketched(const Table& table, size_t max_bin) {
  return Quantile(table, max_bin, nullptr);
}

// XGBoost takes cuts only from another matrix. A column of the minimum, our inner cuts and the
// maximum makes it find ours, and one more at the maximum if the bins allow.
Matrix Matrix::OnCuts(const Table& table, const Cuts& cuts, size_t max_bin) {
  Table reference;
  reference.categorical_columns = table.categorical_columns;
  for (size_t column = 0; column < cuts.columns(); ++column) {
    std::vector<float> values(cuts.Of(column).begin(), cuts.Of(column).end() - 1);
    values.insert(values.end(), {cuts.min_values[column], cuts.max_values[column]});
    values.resize(max_bin + 1, kMissing);
    reference.columns.push_back(values);
  }
  return Quantile(table, max_bin, Sketched(reference, max_bin).handle());
}

std::vector<std::vector<float>> Matrix::CutsByColumn() const {
  const char* ptrs_text = nullptr;
  const char* values_text = nullptr;
  Check(XGDMatrixGetQuantileCut(handle(), "{}", &ptrs_text, &values_text));
  const auto ptrs = FromArrayInterface<uint64_t>(ptrs_text);
  const auto values = FromArrayInterface<float>(values_text);
  std::vector<std::vector<float>> columns;
  for (size_t column = 0; column + 1 < ptrs.size(); ++column) {
    columns.emplace_back(values.data() + ptrs[column] + 1, values.data() + ptrs[column + 1]);
  }
  return columns;
}

Matrix::Csr Matrix::ToCsr() const {
  bst_ulong rows = 0;
  bst_ulong entries = 0;
  Csr csr;
  Check(XGDMatrixNumRow(handle(), &rows));
  Check(XGDMatrixNumCol(handle(), &csr.columns));
  Check(XGDMatrixNumNonMissing(handle(), &entries));
  csr.offsets.resize(rows + 1);
  csr.indices.resize(entries);
  csr.values.resize(entries);
  Check(XGDMatrixGetDataAsCSR(handle(), "{}", csr.offsets.data(), csr.indices.data(),
                              csr.values.data()));
  return csr;
}

Booster::Booster(const Matrix& matrix, const ParamTexts& params) : matrix_(matrix) {
  DMatrixHandle cache = matrix.handle();
  BoosterHandle handle = nullptr;
  Check(XGBoosterCreate(&cache, 1, &handle));
  handle_.reset(handle, XGBoosterFree);
  for (const auto& [name, text] : params) {
    Check(XGBoosterSetParam(handle, name.c_str(), text.c_str()));
  }
}

void Booster::Boost(int round, const std::vector<std::vector<GradientPair>>& gradients) {
  const std::vector<size_t> shape = {gradients.front().size(), gradients.size()};
  std::vector<float> g;
  std::vector<float> h;
  for (size_t row = 0; row < shape[0]; ++row) {
    for (const std::vector<GradientPair>& output : gradients) {
      g.push_back(output[row].g);
      h.push_back(output[row].h);
    }
  }
  Check(XGBoosterTrainOneIter(handle_.get(), matrix_.handle(), round,
                              ArrayInterface(g, shape).c_str(), ArrayInterface(h, shape).c_str()));
}

void Booster::Update(int round) {
  Check(XGBoosterUpdateOneIter(handle_.get(), round, matrix_.handle()));
}

std::string Booster::Bytes() const {
  bst_ulong size = 0;
  const char* bytes = nullptr;
  Check(XGBoosterSaveModelToBuffer(handle_.get(), R"({"format": "ubj"})", &size, &bytes));
  return {bytes, size};
}

std::vector<Tree> Booster::Trees() const { return ReadModel(Bytes()).trees; }

std::vector<float> Booster::Predictions() const {
  bst_ulong size = 0;
  const float* values = nullptr;
  Check(XGBoosterPredict(handle_.get(), matrix_.handle(), 0, 0, 0, &size, &values));
  return {values, values + size};
}

}  // namespace reproboost::stock
