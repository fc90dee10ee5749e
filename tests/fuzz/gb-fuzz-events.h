/* What the targets for schemas and manifests share. */
#pragma once

#include "import/events/gb-schema-set.h"
#include "tests/events/gb-event-samples.h"

typedef gboolean (*GbSchemaFileFunc) (GbSchemaSet *set, const char *data, gsize size, GPtrArray *faults,
                                      GError **error);

gboolean gb_fuzz_read_schema_file (GbSchemaFileFunc read, GbSchemaSet *set, const guint8 *data, gsize size);
/* Decodes @event by each schema that @set has for it, or by its own. Returns whether one fits. */
gboolean gb_fuzz_decode_event (GbSchemaSet *set, const GbEventRecord *event);
