#include "src/runtime/cache_file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>
#include <utility>

#include "src/runtime/error.h"

namespace reproboost {

CacheFile::CacheFile(std::string prefix) : prefix_(std::move(prefix)) {
  std::string path = prefix_ + ".reproboost-XXXXXX";
  descriptor_ = mkostemp(path.data(), O_CLOEXEC);
  if (descriptor_ < 0) FailTo("create", errno);
  unlink(path.c_str());
}

CacheFile::~CacheFile() { close(descriptor_); }

size_t CacheFile::Append(std::span<const std::byte> bytes) {
  const size_t start = size_;
  while (!bytes.empty()) {
    const ssize_t written =
        pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(size_));
    if (written < 0 && errno == EINTR) continue;
    if (written < 0) FailTo("write", errno);
    size_ += written;
    bytes = bytes.subspan(written);
  }
  return start;
}

void CacheFile::Extend(size_t bytes) {
  int error = bytes == 0 ? 0 : EINTR;
  while (error == EINTR) {
    error = posix_fallocate(descriptor_, static_cast<off_t>(size_), static_cast<off_t>(bytes));
  }
  if (error != 0) FailTo("write", error);
  size_ += bytes;
}

void* CacheFile::MapBytes() const {
  void* memory = mmap(nullptr, size_, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor_, 0);
  if (memory == MAP_FAILED) FailTo("map", errno);
  return memory;
}

void CacheFile::FailTo(const char* action, int error) const {
  Fail(ErrorKind::kStorage, "cannot ", action, " a cache file at '", prefix_,
       "': ", std::generic_category().message(error),
       "; cache_prefix must lie in a writable folder with enough free space");
}

}  // namespace reproboost
