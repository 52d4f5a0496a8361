#include "src/data/batch_stream.h"

#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "src/data/batch_checksum.h"
#include "src/data/canonical.h"
#include "src/data/disk_batches.h"
#include "src/data/parts.h"
#include "src/runtime/error.h"
#include "src/runtime/number_text.h"

namespace reproboost {
namespace {

PartNames NamesOf(size_t batch) { return {Concat("batch ", batch), "the first"}; }

// The per-row values of all batches so far.
class RowCollector {
 public:
  void Add(const RowInputs& given, size_t rows, const PartNames& names) {
    CheckedRowCount(rows_ + rows);
    if (rows_ == 0) fields_ = given.fields();
    RequireSameFields(fields_, given.fields(), names);
    const auto append = [&]<typename T>(const ArrayView& array, const char* name,
                                        std::vector<T>& all) {
      if (array.size != rows) {
        Reject(names.own, " has ", rows, " rows, but ", array.size, " values of ", name);
      }
      all.resize(rows_ + rows);
      array.CopyTo(0, std::span(all).subspan(rows_));
    };
    labels_.resize(fields_.labels);
    margins_.resize(fields_.base_margins);
    for (size_t i = 0; i < labels_.size(); ++i) append(given.labels[i], "label", labels_[i]);
    for (size_t i = 0; i < margins_.size(); ++i) {
      append(given.base_margins[i], "base_margin", margins_[i]);
    }
    if (given.weights) append(*given.weights, "weight", weights_);
    if (given.ids) append(RequireIntegerIds(*given.ids), "row_id", ids_);
    rows_ += rows;
  }

  size_t rows() const { return rows_; }
  // Empty if there are none.
  std::span<const float> LastWeights(size_t count) const {
    return std::span(weights_).last(weights_.empty() ? 0 : count);
  }

  RowInputs View() const {
    RowInputs inputs;
    for (const auto& column : labels_) inputs.labels.push_back(ArrayView::Of(column));
    for (const auto& column : margins_) inputs.base_margins.push_back(ArrayView::Of(column));
    if (fields_.weights != 0) inputs.weights = ArrayView::Of(weights_);
    if (fields_.ids != 0) inputs.ids = ArrayView::Of(ids_);
    return inputs;
  }

 private:
  size_t rows_ = 0;
  RowFields fields_{};
  std::vector<std::vector<float>> labels_;
  std::vector<std::vector<float>> margins_;
  std::vector<float> weights_;
  std::vector<uint64_t> ids_;
};

// Gives all batches the codes of one list of categories, and holds later passes to the first.
class CheckedStream final : public BatchSource {
 public:
  using Visit = std::function<void(const StreamedBatch&, const PartNames&)>;

  CheckedStream(BatchStream stream, float missing)
      : stream_(std::move(stream)), missing_(missing) {}

  // Returns the columns of the whole table.
  const Schema& MakeFirstPass(const Visit& visit) {
    Pass(schema_, [&](const StreamedBatch& batch, const PartNames& names) {
      checksums_.push_back(Checksum(batch.features, batch.rows));
      visit(batch, names);
    });
    return schema_;
  }

  // The iterator has one position, so passes from several threads take turns.
  void ForEach(const std::function<void(const Batch&)>& visit) const override {
    const std::scoped_lock lock(mutex_);
    const auto reject = [](const std::string& what) {
      Reject("the iterator gave ", what, " on a later pass; each pass must repeat the first, so ",
             "do any shuffling or sampling beforehand, and let reset() return to the start");
    };
    Schema schema = schema_;
    size_t index = 0;
    Pass(schema, [&](const StreamedBatch& batch, const PartNames& names) {
      if (index == checksums_.size()) reject("more batches");
      if (Checksum(batch.features, batch.rows) != checksums_[index++]) {
        reject("other data in " + names.own);
      }
      visit(batch.features);
    });
    if (index != checksums_.size()) reject("fewer batches");
  }

 private:
  // Batches without rows are passed over, whatever their columns.
  void Pass(Schema& whole, const Visit& visit) const {
    size_t index = 0;
    stream_([&](StreamedBatch batch) {
      const PartNames names = NamesOf(index++);
      const BatchShape shape = ShapeOf(batch.features);
      if (shape.rows == 0) return;
      batch.schema.columns = shape.columns;
      batch.schema.Check();
      if (whole.columns == 0) whole = batch.schema;
      Absorb(whole, batch.schema, names);

      std::vector<std::vector<float>> recoded(whole.dictionaries.size());
      for (size_t column = 0; column < recoded.size(); ++column) {
        const std::vector<Category>& all = whole.dictionaries[column].values;
        auto* dense = std::get_if<DenseBatch>(&batch.features);
        if (dense == nullptr && all != batch.schema.DictionaryOf(column).values) {
          Reject(names.own, " is sparse, so it must list the categories as the first does");
        }
        if (dense == nullptr || all.empty()) continue;
        recoded[column] = Recode(dense->columns[column], batch.schema, whole, column, names);
        dense->columns[column] = ArrayView::Of(recoded[column]);
      }
      visit(batch, names);
    });
  }

  std::vector<float> Recode(const ArrayView& given, const Schema& own, const Schema& whole,
                            size_t column, const PartNames& names) const {
    const auto places =
        FindCodes(own.DictionaryOf(column).values, whole.dictionaries[column].values);
    std::vector<float> codes(given.size);
    given.CopyTo(0, std::span(codes));
    for (float& code : codes) {
      code = Canonical(code, missing_);
      if (!IsCodeOrMissing(code, places.size())) {
        Reject(names.own, ", ", whole.Describe(column), ": ", FloatText(code),
               " is not the code of a category that the batch lists");
      }
      if (!IsNan(code)) code = static_cast<float>(places[static_cast<size_t>(code)].value_or(0));
    }
    return codes;
  }

  BatchStream stream_;
  float missing_;
  Schema schema_;
  std::vector<uint64_t> checksums_;
  mutable std::mutex mutex_;
};

}  // namespace

Dataset ReadStream(BatchStream stream, double missing, const Storage& storage,
                   const Context& context) {
  const auto checked =
      std::make_shared<CheckedStream>(std::move(stream), static_cast<float>(missing));
  const auto copy =
      storage.cache_prefix ? std::make_shared<DiskBatches>(*storage.cache_prefix) : nullptr;
  const auto sample = std::make_shared<WideSample>();
  RowCollector rows;
  const Schema& schema = checked->MakeFirstPass([&](const StreamedBatch& batch,
                                                    const PartNames& names) {
    context.Poll();
    const size_t count = ShapeOf(batch.features).rows;
    rows.Add(batch.rows, count, names);
    sample->Add(batch.features, batch.schema, static_cast<float>(missing), rows.LastWeights(count));
    if (copy) copy->Add(batch.features);
  });

  DatasetInputs inputs{checked, missing, schema, rows.View(), storage};
  inputs.shape = {rows.rows(), schema.columns};
  inputs.wide_sample = sample;
  if (copy) {
    checked->ForEach([&](const Batch& /*batch*/) { context.Poll(); });
    copy->Seal();
    inputs.features = copy;
  }
  return {std::move(inputs), context};
}

}  // namespace reproboost
