/* Succeeds if the loaded library has the version of the header. */
#include <reproboost.h>
#include <stdio.h>
#include <string.h>

int main(void) {
  const char* facts = NULL;
  if (RbBuildInfo(&facts) != RB_OK) {
    fprintf(stderr, "%s\n", RbLastError());
    return 1;
  }
  return strstr(facts, "\"version\":\"" RB_VERSION "\"") == NULL;
}
