/* The schemas and provider names that Goldbar brings along, from the files in built-in/. */
#pragma once

#include "import/events/gb-schema-set.h"

/* Read when it is first asked for, and kept for the life of the program. */
const GbSchemaSet *gb_built_in_get (void);
