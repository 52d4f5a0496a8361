#include "src/backend/cuda/resident_rows.h"

namespace reproboost::RB_CUDA_NAMESPACE {
namespace {

struct Resident {
  RowBuffers buffers;
  DeviceBuffer<float> bounds;
  std::shared_ptr<const DeviceRows> given = {};
  RowView view = {};
};

}  // namespace

ResidentRows RowsOn(const Device& device, const RowData& data) {
  const auto own =
      std::make_shared<Resident>(Resident{RowBuffers(device), DeviceBuffer<float>(device)});
  if (const auto& given = data.rows_on_device(); given && given->ordinal() == device.ordinal()) {
    own->given = given;
    own->view = given->view();
  } else {
    own->buffers.labels.Upload(data.labels());
    own->buffers.base_margins.Upload(data.base_margins());
    own->buffers.weights.Upload(data.weights());
    own->buffers.weight_units.Upload(data.weight_units());
    own->buffers.ids.Upload(data.ids());
    own->view = own->buffers.ViewOf(data.rows(), data.fields());
  }
  own->view.bounds = own->bounds.Upload(data.bounds());
  return {own, &own->view};
}

ResidentRows RowCache::Of(const RowData& data) {
  std::erase_if(known_, [](const auto& entry) { return entry.second.expired(); });
  ResidentRows rows = known_[&data].lock();
  if (!rows) known_[&data] = rows = RowsOn(device_, data);
  return rows;
}

}  // namespace reproboost::RB_CUDA_NAMESPACE
