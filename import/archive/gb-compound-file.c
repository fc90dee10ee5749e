/* OLE compound files, with libgsf. */
#include <glib/gi18n.h>
#include <gsf/gsf.h>

#include "import/archive/gb-diagsession-stream.h"

/* libgsf reads the directory by recursion, an entry at a time, so a long chain would overflow the stack. */
#define MAX_STACK_BYTES (256 << 10)
#define MAX_DEPTH 16

typedef struct
{
  const GbFile *file;
  GCancellable *cancellable;
  GbMemberFunc func;
  gpointer user_data;
  guintptr first_frame;
  gboolean is_too_deep;
} Pass;

#define GB_TYPE_FILE_INPUT (gb_file_input_get_type ())

typedef struct
{
  GsfInput parent;
  Pass *pass;
  GByteArray *buffer;
} GbFileInput;

typedef GsfInputClass GbFileInputClass;

GType gb_file_input_get_type (void);
G_DEFINE_TYPE (GbFileInput, gb_file_input, GSF_INPUT_TYPE)

static GsfInput *
new_input (Pass *pass)
{
  GbFileInput *input = g_object_new (GB_TYPE_FILE_INPUT, NULL);

  input->pass = pass;
  gsf_input_set_size (&input->parent, (gsf_off_t) gb_file_get_size (pass->file));
  return &input->parent;
}

static GsfInput *
duplicate_input (GsfInput *input, GError **error)
{
  return new_input (((GbFileInput *) input)->pass);
}

static const guint8 *
read_input (GsfInput *parent, size_t size, guint8 *data)
{
  GbFileInput *input = (GbFileInput *) parent;
  Pass *pass = input->pass;

  pass->is_too_deep |= pass->first_frame - (guintptr) __builtin_frame_address (0) > MAX_STACK_BYTES;
  if (pass->is_too_deep)
    return NULL;
  if (data == NULL)
    data = g_byte_array_set_size (input->buffer, size)->data;
  return gb_file_read (pass->file, gsf_input_tell (parent), data, size, NULL) ? data : NULL;
}

/* The parent class keeps the position. FALSE is success. */
static gboolean
seek_input (GsfInput *input, gsf_off_t offset, GSeekType whence)
{
  return FALSE;
}

static void
finalize_input (GObject *object)
{
  g_byte_array_unref (((GbFileInput *) object)->buffer);
  G_OBJECT_CLASS (gb_file_input_parent_class)->finalize (object);
}

static void
ignore_message (const char *domain, GLogLevelFlags level, const char *message, gpointer user_data)
{
}

static void
gb_file_input_class_init (GbFileInputClass *class)
{
  const GLogLevelFlags levels = G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING | G_LOG_FLAG_FATAL;

  G_OBJECT_CLASS (class)->finalize = finalize_input;
  class->Dup = duplicate_input;
  class->Read = read_input;
  class->Seek = seek_input;
  /* It logs the damage that it also returns, and some of it in no domain. */
  g_log_set_handler (NULL, levels, ignore_message, NULL);
  g_log_set_handler ("libgsf", levels, ignore_message, NULL);
  g_log_set_handler ("libgsf:msole", levels, ignore_message, NULL);
}

static void
gb_file_input_init (GbFileInput *input)
{
  input->buffer = g_byte_array_new ();
}

typedef struct
{
  const GbFile *file;
  GsfInput *input; /* NULL once it has failed */
} Stored;

static gssize
read_stored (GbMember *member, guint8 *data, gsize size, GError **error)
{
  Stored *stored = member->state;

  if (stored->input != NULL)
    size = MIN (size, (guint64) gsf_input_remaining (stored->input));
  if (stored->input != NULL && (size == 0 || gsf_input_read (stored->input, size, data) != NULL))
    return (gssize) size;
  stored->input = NULL;
  gb_members_fail (stored->file, G_IO_ERROR_INVALID_DATA, _ ("it is cut off"), error);
  return -1;
}

static gboolean
visit (Pass *pass, GsfInfile *folder, const char *prefix, guint depth, GError **error)
{
  const int n_children = gsf_infile_num_children (folder);
  gboolean goes_on = TRUE;

  for (int i = 0; goes_on && i < n_children; i++)
    {
      const char *own_name = gsf_infile_name_by_index (folder, i);
      g_autofree char *valid = g_utf8_make_valid (own_name != NULL ? own_name : "", -1);
      g_autofree char *name = g_strconcat (prefix, depth > 0 ? "/" : "", valid, NULL);
      GsfInput *child = gsf_infile_child_by_index (folder, i);
      GbMember member = { name, child != NULL ? gsf_input_size (child) : 0, .read = read_stored,
                          .state = &(Stored){ pass->file, child } };

      if (g_cancellable_set_error_if_cancelled (pass->cancellable, error))
        goes_on = FALSE;
      else if (child == NULL || gsf_infile_num_children (GSF_INFILE (child)) < 0)
        goes_on = gb_diagsession_offer_stream (pass->file, &member, pass->func, pass->user_data, error);
      else if (depth < MAX_DEPTH)
        goes_on = visit (pass, GSF_INFILE (child), name, depth + 1, error);
      g_clear_object (&child);
    }
  return goes_on;
}

gboolean
gb_compound_file_read_members (const GbFile *archive, GbMemberFunc func, gpointer user_data,
                               GCancellable *cancellable, GError **error)
{
  Pass pass = { archive, cancellable, func, user_data, (guintptr) __builtin_frame_address (0) };
  g_autoptr (GError) failure = NULL;
  GsfInput *input = new_input (&pass);
  GsfInfile *root = gsf_infile_msole_new (input, &failure);
  gboolean is_read;

  if (pass.is_too_deep)
    is_read = gb_members_fail (archive, G_IO_ERROR_FAILED,
                               _ ("its directory has a chain of thousands of entries"), error);
  else if (root == NULL)
    is_read = gb_members_fail (archive, G_IO_ERROR_INVALID_DATA,
                               _ ("it is a compound document, and damaged or cut off"), error);
  else
    is_read = visit (&pass, root, "", 0, error);
  g_clear_object (&root);
  g_object_unref (input);
  return is_read;
}
