/* The schemas and provider names that Goldbar brings along, from the files in built-in/. */
#pragma once

#include "import/events/gb-schema-set.h"

GbSchemaSet *gb_built_in_load (void);
