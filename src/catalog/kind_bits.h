/* Short names for the masks of Kinds, for use in tables. */
#pragma once

#include "catalog/catalog.h"

enum {
    LIB = KIND_BIT(KIND_LIB),
    BIN = KIND_BIT(KIND_BIN),
    INCLUDE = KIND_BIT(KIND_INCLUDE),
    STATIC = KIND_BIT(KIND_STATIC),
    BITCODE = KIND_BIT(KIND_BITCODE),
    LIBRARIES = LIB | STATIC | BITCODE
};
