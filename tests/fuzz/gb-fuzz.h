/* The fuzz targets, which libFuzzer and the seeded mutation test share. docs/fuzzing.md says how to run them.
 */
#pragma once

#include <glib.h>

typedef struct
{
  const char *name;
  /* Aborts if the parser breaks a promise. Returns whether it accepted the input. */
  gboolean (*run) (const guint8 *data, gsize size);
  /* Adds GBytes that @run accepts. */
  void (*add_seeds) (GPtrArray *seeds);
  guint n_quick_rounds; /* of the mutation test */
  gboolean has_offsets; /* so that moving one byte spoils all that follows */
} GbFuzzTarget;

/* NULL-terminated. */
const GbFuzzTarget *const *gb_fuzz_targets_list (void);
const GbFuzzTarget *gb_fuzz_targets_find (const char *name);
GPtrArray *gb_fuzz_target_make_seeds (const GbFuzzTarget *target);

static inline void
gb_fuzz_add_text (GPtrArray *seeds, const char *text)
{
  g_ptr_array_add (seeds, g_bytes_new (text, strlen (text)));
}

/* With a byte-order mark, as PowerShell saves it. */
static inline void
gb_fuzz_add_utf16 (GPtrArray *seeds, const char *text)
{
  gsize size;
  char *wide = g_convert (text, -1, "UTF-16", "UTF-8", NULL, &size, NULL);

  g_ptr_array_add (seeds, g_bytes_new_take (wide, size));
}

/* Such a file is read by perf itself, which is not ours to fuzz. */
static inline gboolean
gb_fuzz_is_perf_data (const guint8 *data, gsize size)
{
  return size >= 8 && (memcmp (data, "PERFILE2", 8) == 0 || memcmp (data, "2ELIFREP", 8) == 0);
}

/* NULL passes. */
#define assert_utf8(text) g_assert_true ((text) == NULL || g_utf8_validate (text, -1, NULL))
