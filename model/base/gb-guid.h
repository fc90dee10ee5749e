#pragma once

#include <glib.h>

#define GB_GUID_TEXT_SIZE 37

/* In the order that Windows stores it: the first three parts are little-endian. */
typedef struct
{
  guint8 bytes[16];
} GbGuid;

/* With or without braces, in either case. */
gboolean gb_guid_parse (const char *text, GbGuid *guid);
/* In lower case, without braces. Returns @text. */
const char *gb_guid_format (const GbGuid *guid, char text[GB_GUID_TEXT_SIZE]);
/* The text of a GUID that is the same for the same @name. Saved presets hold them. */
char *gb_guid_make_for_name (const char *name);
gboolean gb_guid_equal (const GbGuid *a, const GbGuid *b);
gboolean gb_guid_is_zero (const GbGuid *guid);
