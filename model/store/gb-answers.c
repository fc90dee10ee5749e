/* A file is a GVariant, and then its checksum. */
#include "model/store/gb-answers.h"

#include <glib/gstdio.h>

#include "model/base/gb-hash.h"
#include "model/store/gb-cache.h"

#define SUFFIX ".answer"
#define LIMIT_BYTES (G_GUINT64_CONSTANT (2) << 30)
/* A process may have only some 65,000 mappings. A file is only ever replaced, so it cannot shrink under one.
 */
#define FEWEST_MAPPED_BYTES (128 << 10)

/* A question must find all its answers again, however large they are. */
static gssize used_bytes;

static char *
get_folder (void)
{
  return g_build_filename (g_get_user_cache_dir (), "goldbar", "answers", NULL);
}

static char *
get_path (const char *key)
{
  g_autofree char *folder = get_folder ();
  g_autofree char *name = g_compute_checksum_for_string (G_CHECKSUM_SHA256, key, -1);

  return g_strconcat (folder, G_DIR_SEPARATOR_S, name, SUFFIX, NULL);
}

static GVariant *
load (const char *path, const GVariantType *type, gboolean is_checked)
{
  g_autoptr (GMappedFile) file = g_mapped_file_new (path, FALSE, NULL);
  guint64 checksum;

  if (file == NULL || g_mapped_file_get_length (file) <= sizeof checksum)
    return NULL;

  const char *data = g_mapped_file_get_contents (file);
  const gsize size = g_mapped_file_get_length (file) - sizeof checksum;
  g_autoptr (GBytes) whole = g_mapped_file_get_bytes (file);

  memcpy (&checksum, data + size, sizeof checksum);
  if (is_checked && checksum != gb_hash (data, size, 0))
    return NULL;
  g_atomic_pointer_add (&used_bytes, (gssize) size);

  g_autoptr (GBytes) bytes =
    size >= FEWEST_MAPPED_BYTES ? g_bytes_new_from_bytes (whole, 0, size) : g_bytes_new (data, size);

  return g_variant_ref_sink (g_variant_new_from_bytes (type, bytes, TRUE));
}

GVariant *
gb_answers_find (const char *key, const GVariantType *type)
{
  g_autofree char *path = get_path (key);
  GVariant *answer = load (path, type, TRUE);

  if (answer != NULL)
    g_utime (path, NULL);
  return answer;
}

GVariant *
gb_answers_keep (const char *key, GVariant *answer)
{
  g_autoptr (GVariant) owned = g_variant_take_ref (answer);
  g_autofree char *folder = get_folder ();
  g_autofree char *path = get_path (key);
  const gsize size = g_variant_get_size (owned);
  g_autofree char *data = g_malloc (size + sizeof (guint64));

  g_variant_store (owned, data);

  const guint64 checksum = gb_hash (data, size, 0);

  memcpy (data + size, &checksum, sizeof checksum);
  g_mkdir_with_parents (folder, 0700);

  const gboolean is_saved =
    g_file_set_contents_full (path, data, (gssize) (size + sizeof checksum),
                              G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, 0600, NULL);
  GVariant *saved = is_saved ? load (path, g_variant_get_type (owned), FALSE) : NULL;

  return saved != NULL ? saved : g_steal_pointer (&owned);
}

void
gb_answers_trim (void)
{
  g_autofree char *folder = get_folder ();

  gb_cache_trim_files (folder, SUFFIX, "", LIMIT_BYTES + (guint64) g_atomic_pointer_and (&used_bytes, 0));
}
