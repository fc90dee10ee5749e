/* Builds the Detail of an event, "Name: value, Name: value", as an English Process Monitor in UTC does. */
#pragma once

#include "import/core/gb-cursor.h"

/* Lists of them end with a zeroed one. A wide mask comes before its parts. */
typedef struct
{
  guint32 mask;
  const char *name;
} GbPmlFlag;

/* What the generic rights stand for, and the names of an object's own. */
typedef struct
{
  guint32 read, write, execute, all;
  const GbPmlFlag *flags;
} GbPmlRights;

/* A text's length comes earlier than its bytes. Its top bit is set if those are ASCII, and not UTF-16. */
void gb_pml_append_text (GString *out, GbCursor *bytes, guint16 length);
/* As many of the @size bytes of UTF-16 as there are. */
void gb_pml_append_utf16 (GString *out, GbCursor *bytes, gsize size);

/* Starts a field, and returns @detail for its value. */
GString *gb_pml_begin (GString *detail, const char *name);
void gb_pml_add_text (GString *detail, const char *name, const char *text);
void gb_pml_add_id (GString *detail, const char *name, guint64 value);
/* With commas between the thousands. */
void gb_pml_add_count (GString *detail, const char *name, gint64 value);
void gb_pml_add_hex (GString *detail, const char *name, guint64 value);
void gb_pml_add_boolean (GString *detail, const char *name, gboolean value);
void gb_pml_add_date (GString *detail, const char *name, guint64 ticks);
void gb_pml_add_seconds (GString *detail, const char *name, guint64 ticks, const char *suffix);
/* "<Unknown: 9>" past the NULL-terminated @names. */
void gb_pml_add_choice (GString *detail, const char *name, guint32 value, const char *const *names);

/* Returns the bits that have no name. */
guint32 gb_pml_append_flags (GString *out, guint32 value, const GbPmlFlag *flags, const char *separator);
/* Those bits follow as a number. */
void gb_pml_add_flags (GString *detail, const char *name, guint32 value, const GbPmlFlag *flags);
void gb_pml_add_access (GString *detail, const char *name, guint32 mask, const GbPmlRights *rights);
