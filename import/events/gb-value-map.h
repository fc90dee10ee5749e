/* Names for the values of a field, or for its bits. */
#pragma once

#include <glib.h>

typedef struct GbValueMap GbValueMap;

GbValueMap *gb_value_map_new (void);
void gb_value_map_free (GbValueMap *map);

/* @name must outlive the map. The first name of a value stays. */
void gb_value_map_add (GbValueMap *map, gboolean is_bits, guint64 value, const char *name);
/* Appends "Name", or "A | B | 0x40". FALSE, with nothing appended, if no name applies. */
gboolean gb_value_map_append (const GbValueMap *map, guint64 value, GString *out);
