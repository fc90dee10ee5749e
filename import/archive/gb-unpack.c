#include "import/archive/gb-unpack.h"

#include "import/archive/gb-file-kind.h"
#include "import/archive/gb-members.h"
#include "model/base/gb-error.h"
#include "model/base/gb-text.h"
#include "model/store/gb-cache.h"

#include <glib/gi18n.h>

/* A .tar.gz of zipped traces has three levels. */
#define MAX_NESTING 4
#define MAX_PROFILE_BYTES ((gsize) 16 << 20)

/* What a pass over an archive extracts. Each is tried only if those before it found nothing. */
typedef enum
{
  WANT_TRACES,
  WANT_ARCHIVES,
  WANT_ONLY_FILE, /* whatever it is: the importers may know it, or can say what it is */
} Want;

typedef struct
{
  const GbFile *outermost;
  GCancellable *cancellable;
  guint64 budget_bytes;
  guint n_damaged;
  GError *first_damage;
  GPtrArray *traces;
  guint n_streams; /* among those, and among the files of the pass */
  GPtrArray *left_out;
  GbClassifyFunc classify;
  guint n_apart;        /* recordings that open only by themselves */
  gboolean takes_apart; /* there is one, and no other trace */
} Unpacker;

typedef struct
{
  Unpacker *unpacker;
  const GbInput *archive;
  gboolean is_outermost;
  Want want;
  GPtrArray *taken;
  GPtrArray *inner; /* the other recordings in it, and the archives that may hold some */
  guint n_members;
  guint n_archives;
  guint8 *block;
} Pass;

static gboolean
refuse (const Unpacker *unpacker, const char *reason, GError **error)
{
  g_set_error (error, GB_ERROR, GB_ERROR_NOT_A_TRACE, _ ("%s is past a limit: %s"),
               gb_file_get_name (unpacker->outermost), reason);
  return FALSE;
}

static gboolean
afford (const Unpacker *unpacker, guint64 size_bytes, GError **error)
{
  if (size_bytes <= unpacker->budget_bytes)
    return !g_cancellable_set_error_if_cancelled (unpacker->cancellable, error);

  g_autofree char *limit = g_format_size (gb_file_get_expansion_limit (unpacker->outermost));
  g_autofree char *reason =
    g_strdup_printf (_ ("it would expand to over %s; if you trust it, unpack it yourself"), limit);

  return refuse (unpacker, reason, error);
}

static gboolean
spend (Unpacker *unpacker, guint64 size_bytes, GError **error)
{
  if (!afford (unpacker, size_bytes, error))
    return FALSE;
  unpacker->budget_bytes -= size_bytes;
  return TRUE;
}

/* Takes ownership of @failure, which may be NULL. Damage is counted; any other error stops the unpacking. */
static gboolean
tolerate (Unpacker *unpacker, GError *failure, GError **error)
{
  if (failure == NULL)
    return TRUE;
  if (!g_error_matches (failure, G_IO_ERROR, G_IO_ERROR_INVALID_DATA))
    {
      g_propagate_error (error, failure);
      return FALSE;
    }
  unpacker->n_damaged++;
  if (unpacker->first_damage == NULL)
    unpacker->first_damage = failure;
  else
    g_error_free (failure);
  return TRUE;
}

/* Returns less than @size only at the end, or with @error. */
static gsize
fill (GbMember *member, guint8 *block, gsize size, GError **error)
{
  gsize done = 0;

  for (gssize count; done < size && (count = member->read (member, block + done, size - done, error)) > 0;)
    done += count;
  return done;
}

/* A compressed file is named after its archive, without the last suffix. */
static char *
name_member (const Pass *pass, const GbMember *member)
{
  const char *outer = pass->archive->name;
  const char *dot = strrchr (outer, '.');

  if (member->name == NULL)
    return g_strndup (outer, dot != NULL && dot > outer ? (gsize) (dot - outer) : strlen (outer));
  return pass->is_outermost ? g_strdup (member->name) : g_strconcat (outer, "/", member->name, NULL);
}

static GbInput *
add_input (const Pass *pass, const char *name, gboolean is_stream, GError **error)
{
  g_autofree char *folder = gb_cache_get_scratch_folder ();
  g_autoptr (GString) shown = g_string_new (gb_file_get_name (pass->unpacker->outermost));

  const guint n_streams = pass->unpacker->n_streams;

  if (is_stream ? n_streams >= GB_MAX_STREAM_FILES
                : pass->unpacker->traces->len + pass->taken->len >= GB_MAX_INPUTS + n_streams)
    {
      g_autofree char *reason = is_stream
                                  ? g_strdup_printf (_ ("it holds over %u stream files"), GB_MAX_STREAM_FILES)
                                  : g_strdup_printf (_ ("it holds over %u traces"), GB_MAX_INPUTS);

      refuse (pass->unpacker, reason, error);
      return NULL;
    }

  GbFile *file = gb_file_new_scratch (folder, error);

  if (file == NULL)
    return NULL;
  gb_text_append_printable (g_string_append (shown, ": "), name);
  g_ptr_array_add (pass->taken, gb_input_new (file, name));
  gb_file_set_name (file, shown->str);
  pass->unpacker->n_streams += is_stream;
  return pass->taken->pdata[pass->taken->len - 1];
}

/* A name that ends with "_" is that of a compressed symbol file or program. */
static void
note_left_out (const Pass *pass, const GbMember *member, const char *name)
{
  if (pass->want != WANT_TRACES || g_str_has_suffix (name, "_") || pass->inner->len == GB_MAX_INPUTS)
    return;

  GbInput *input = gb_input_new (NULL, name);

  input->size_bytes = member->size_bytes;
  g_ptr_array_add (pass->inner, input);
}

static gboolean
take_member (GbMember *member, gpointer user_data, GError **error)
{
  Pass *pass = user_data;

  if (member->name != NULL && g_str_has_prefix (member->name, GB_PACKAGE_FOLDER))
    return spend (pass->unpacker, member->is_costly_to_skip ? member->size_bytes : 0, error);

  g_autofree char *name = name_member (pass, member);
  g_autoptr (GError) failure = NULL;
  gsize size = fill (member, pass->block, GB_FILE_HEAD_BYTES, &failure);
  gboolean is_archive = gb_file_kind_is_packed (gb_file_kind_of_head (pass->block, size));
  const GbMemberKind kind =
    pass->want == WANT_TRACES ? pass->unpacker->classify (name, pass->block, size) : GB_MEMBER_OTHER;
  gboolean is_wanted = pass->want == WANT_TRACES ? kind == GB_MEMBER_TRACE || kind == GB_MEMBER_STREAM ||
                                                     (kind == GB_MEMBER_APART && pass->unpacker->takes_apart)
                                                 : pass->want == WANT_ONLY_FILE || is_archive;

  pass->n_members++;
  pass->n_archives += is_archive;
  pass->unpacker->n_apart += kind == GB_MEMBER_APART;
  if (is_archive || (kind == GB_MEMBER_APART && !is_wanted))
    note_left_out (pass, member, name);
  if (!is_wanted || (size == 0 && failure != NULL))
    return tolerate (pass->unpacker, g_steal_pointer (&failure), error) &&
           spend (pass->unpacker, member->is_costly_to_skip ? MAX (member->size_bytes, size) : size, error);

  const GbInput *input = afford (pass->unpacker, member->size_bytes, error)
                           ? add_input (pass, name, kind == GB_MEMBER_STREAM, error)
                           : NULL;

  if (input == NULL)
    return FALSE;
  for (; size > 0; size = failure == NULL ? fill (member, pass->block, GB_FILE_HEAD_BYTES, &failure) : 0)
    if (!spend (pass->unpacker, size, error) || !gb_file_append (input->file, pass->block, size, error))
      return FALSE;
  return tolerate (pass->unpacker, g_steal_pointer (&failure), error);
}

static gboolean
run_pass (Pass *pass, Want want, GError **error)
{
  Unpacker *unpacker = pass->unpacker;
  const GbFile *file = pass->archive->file;
  const GbFileKind kind = gb_file_get_kind (file);
  GbMembersFunc read_members = kind == GB_FILE_GZIP       ? gb_gzip_read_members
                               : kind == GB_FILE_COMPOUND ? gb_compound_file_read_members
                                                          : gb_archive_read_members;
  guint64 budget_bytes = unpacker->budget_bytes;
  const guint n_streams = unpacker->n_streams;
  const guint n_apart = unpacker->n_apart;
  GError *failure = NULL;

  pass->want = want;
  pass->n_members = pass->n_archives = 0;
  read_members (file, take_member, pass, unpacker->cancellable, &failure);
  if (g_error_matches (failure, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED) && gb_seven_zip_is_installed ())
    {
      g_clear_error (&failure);
      g_ptr_array_set_size (pass->taken, 0);
      g_ptr_array_set_size (pass->inner, 0);
      pass->n_members = pass->n_archives = 0;
      unpacker->budget_bytes = budget_bytes;
      unpacker->n_streams = n_streams;
      unpacker->n_apart = n_apart;
      gb_seven_zip_read_members (file, take_member, pass, unpacker->cancellable, &failure);
    }
  return tolerate (unpacker, failure, error);
}

static gboolean
unpack (Unpacker *unpacker, const GbInput *archive, guint depth, GError **error)
{
  g_autoptr (GPtrArray) taken = g_ptr_array_new_with_free_func (gb_input_free);
  g_autoptr (GPtrArray) inner = g_ptr_array_new_with_free_func (gb_input_free);
  g_autofree guint8 *block = g_malloc (GB_FILE_HEAD_BYTES);
  Pass pass = { unpacker, archive, depth == 0, .taken = taken, .inner = inner, .block = block };

  if (depth == MAX_NESTING)
    return refuse (unpacker, _ ("it has archives within archives, over 4 deep"), error);
  if (!run_pass (&pass, WANT_TRACES, error))
    return FALSE;
  if (taken->len == 0 && (pass.n_archives > 0 || pass.n_members == 1) &&
      !run_pass (&pass, pass.n_archives > 0 ? WANT_ARCHIVES : WANT_ONLY_FILE, error))
    return FALSE;
  for (guint i = 0; pass.want == WANT_ARCHIVES && i < taken->len; i++)
    if (!unpack (unpacker, taken->pdata[i], depth + 1, error))
      return FALSE;
  if (pass.want == WANT_TRACES)
    g_ptr_array_extend_and_steal (unpacker->left_out, g_steal_pointer (&inner));
  if (pass.want == WANT_TRACES || (pass.want == WANT_ONLY_FILE && unpacker->traces->len == 0 && depth <= 1))
    g_ptr_array_extend_and_steal (unpacker->traces, g_steal_pointer (&taken));
  return TRUE;
}

GPtrArray *
gb_unpack_traces (const GbInput *archive, GbClassifyFunc classify, GPtrArray *left_out, guint *n_damaged,
                  GCancellable *cancellable, GError **error)
{
  g_autoptr (GPtrArray) traces = g_ptr_array_new_with_free_func (gb_input_free);
  Unpacker unpacker = { archive->file,    cancellable,          gb_file_get_expansion_limit (archive->file),
                        .traces = traces, .left_out = left_out, .classify = classify };
  gboolean is_unpacked = unpack (&unpacker, archive, 0, error);
  if (is_unpacked && traces->len == 0 && unpacker.n_apart == 1)
    {
      unpacker.takes_apart = TRUE;
      unpacker.n_apart = 0;
      unpacker.budget_bytes = gb_file_get_expansion_limit (archive->file);
      g_ptr_array_set_size (left_out, 0);
      is_unpacked = unpack (&unpacker, archive, 0, error);
    }

  g_autoptr (GError) damage = unpacker.first_damage;

  *n_damaged = MIN (unpacker.n_damaged, 1);
  if (!is_unpacked || traces->len > 0)
    return is_unpacked ? g_steal_pointer (&traces) : NULL;
  if (unpacker.n_apart > 1)
    g_set_error (error, GB_ERROR, GB_ERROR_NOT_A_TRACE,
                 _ ("%s holds %u separate recordings. Unpack it, and open one or several of them"),
                 gb_file_get_name (archive->file), unpacker.n_apart);
  else if (damage != NULL)
    g_set_error_literal (error, GB_ERROR, GB_ERROR_NOT_A_TRACE, damage->message);
  else if (gb_file_get_kind (archive->file) == GB_FILE_COMPOUND)
    g_set_error (error, GB_ERROR, GB_ERROR_NOT_A_TRACE,
                 _ ("%s is a compound document that holds no .etl file: an e-mail, an installer, or a Visual "
                    "Studio session without events"),
                 gb_file_get_name (archive->file));
  else
    g_set_error (error, GB_ERROR, GB_ERROR_NOT_A_TRACE,
                 _ ("%s: the archive holds no .etl file or other trace"), gb_file_get_name (archive->file));
  return NULL;
}

static gboolean
take_profile (GbMember *member, gpointer user_data, GError **error)
{
  GBytes **profile = user_data;
  const char *dot = member->name != NULL ? strrchr (member->name, '.') : NULL;

  if (dot == NULL || g_ascii_strcasecmp (dot, ".wpaProfile") != 0 || *profile != NULL ||
      member->size_bytes > MAX_PROFILE_BYTES)
    return TRUE;

  guint8 *data = g_malloc (member->size_bytes + 1);

  *profile = g_bytes_new_take (data, fill (member, data, member->size_bytes, NULL));
  return TRUE;
}

GBytes *
gb_unpack_profile (const GbFile *archive)
{
  GBytes *profile = NULL;

  if (gb_file_get_kind (archive) == GB_FILE_ZIP)
    gb_archive_read_members (archive, take_profile, &profile, NULL, NULL);
  return profile;
}
