/* Instrumentation manifests: the XML that describes a provider's events. */
#pragma once

#include "import/events/gb-schema-set.h"

/* Reads no entity and no other file. Each fault starts with its line. One that spoils only some events is
 * added to @faults, and the rest are kept. XML with no provider fails with G_IO_ERROR_NOT_SUPPORTED. */
gboolean gb_manifest_read (GbSchemaSet *set, const char *data, gsize size, GPtrArray *faults, GError **error);
