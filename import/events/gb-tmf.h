/* WPP format files, which tracepdb makes from a PDB. */
#pragma once

#include "import/events/gb-schema-set.h"

/* As gb_manifest_read(). */
gboolean gb_tmf_read (GbSchemaSet *set, const char *data, gsize size, GPtrArray *faults, GError **error);
