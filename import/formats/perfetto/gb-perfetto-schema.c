#include "import/formats/perfetto/gb-perfetto-schema.h"

#include "import/gb-perfetto-resources.h"
#include "model/base/gb-text.h"

#define MAX_DEPTH 6
#define MAX_NAME_BYTES 200
#define MAX_TEXT_BYTES G_MAXUINT16
/* A message within these loses no field to the limits of an event. */
#define MAX_LISTED_BYTES 4096
#define MAX_LISTED_FIELDS 64

static GbProtoType *
intern_type (GHashTable *types, char *name)
{
  if (!g_hash_table_contains (types, name))
    g_hash_table_insert (types, name, g_new0 (GbProtoType, 1));
  return g_hash_table_lookup (types, name);
}

/* The names stay in @line. */
static void
read_line (GHashTable *types, char *line)
{
  GbProtoType *type = intern_type (types, strsep (&line, " "));
  GArray *members = g_array_new (FALSE, TRUE, sizeof (GbProtoMember));

  for (char *word; (word = strsep (&line, " ")) != NULL;)
    {
      const guint number = (guint) g_ascii_strtoull (strsep (&word, ":"), NULL, 10);
      const char *name = strsep (&word, ":");

      if (word == NULL || number > G_MAXUINT16)
        continue;
      g_array_set_size (members, MAX (members->len, number + 1));
      g_array_index (members, GbProtoMember, number) =
        word[1] == '\0' ? (GbProtoMember){ name, *word }
                        : (GbProtoMember){ name, 0, intern_type (types, word) };
    }
  type->n_members = members->len;
  type->members = (gpointer) g_array_free (members, FALSE);
}

static gpointer
load_types (gpointer unused)
{
  static char *kept;
  g_autoptr (GBytes) bytes =
    g_resource_lookup_data (gb_perfetto_get_resource (), "/org/goldbar/Goldbar/perfetto/fields.txt", 0, NULL);
  GHashTable *types = g_hash_table_new (g_str_hash, g_str_equal);

  kept = g_strdup (g_bytes_get_data (bytes, NULL));
  g_hash_table_insert (types, kept, NULL);
  for (char *rest = kept, *line; (line = strsep (&rest, "\n")) != NULL;)
    if (g_ascii_isalpha (*line))
      read_line (types, line);
  return types;
}

const GbProtoType *
gb_proto_type_find (const char *name)
{
  static GOnce once = G_ONCE_INIT;

  return g_hash_table_lookup (g_once (&once, load_types, NULL), name);
}

void
gb_proto_append_text (GString *out, GbProtoField text)
{
  const char *start = text.size > 0 ? (const char *) text.data : "";
  const gsize length = strnlen (start, MIN (text.size, MAX_TEXT_BYTES));
  g_autofree char *repaired =
    g_utf8_validate_len (start, length, NULL) ? NULL : g_utf8_make_valid (start, (gssize) length);

  gb_text_append (out, repaired != NULL ? repaired : start, repaired != NULL ? strlen (repaired) : length);
}

static void
add_to_event (GbEventFields *fields, const char *name, char letter, GbProtoField field)
{
  if (letter == 's')
    gb_event_fields_add_text (fields, name, (const char *) field.data, field.size);
  else if (letter == 'y')
    gb_event_fields_add_bytes (fields, name, field.data, field.size);
  else if (letter == 'd')
    gb_event_fields_add_real (fields, name, gb_proto_get_real (field));
  else if (letter == 'i')
    gb_event_fields_add_signed (fields, name, (gint64) field.value);
  else if (letter == 'x')
    gb_event_fields_add_hex (fields, name, field.value);
  else
    gb_event_fields_add_unsigned (fields, name, field.value);
}

static void
add_to_text (GString *text, const char *name, char letter, GbProtoField field)
{
  const GbEventField number = { .kind = letter == 'd'   ? GB_EVENT_FIELD_REAL
                                        : letter == 'i' ? GB_EVENT_FIELD_SIGNED
                                        : letter == 'x' ? GB_EVENT_FIELD_HEX
                                                        : GB_EVENT_FIELD_UNSIGNED,
                                .number = (gint64) field.value,
                                gb_proto_get_real (field) };

  if (text->len > MAX_TEXT_BYTES)
    return;
  gb_text_append (text, ", ", text->len > 0 ? 2 : 0);
  gb_text_append (text, name, strlen (name));
  g_string_append_c (text, '=');
  if (letter == 's')
    gb_proto_append_text (text, field);
  else if (letter == 'y')
    g_string_append_printf (text, "(%" G_GSIZE_FORMAT " bytes)", field.size);
  else if (letter == 'b')
    g_string_append (text, field.value != 0 ? "true" : "false");
  else
    gb_event_field_append (&number, text);
}

static void add_all (GbProtoSink sink, const char *prefix, const GbProtoType *type, GbProtoField message,
                     guint depth);

static void
add_one (GbProtoSink sink, const char *name, const GbProtoMember *member, GbProtoField field, guint depth)
{
  const char *label =
    field.wire == GB_PROTO_VARINT ? gb_proto_type_get_member (member->type, field.value)->name : NULL;
  char letter = member->letter;

  if (field.wire == GB_PROTO_BYTES && member->type != NULL && depth < MAX_DEPTH)
    {
      add_all (sink, name, member->type, field, depth + 1);
      return;
    }
  /* The bytes decide where the schema does not fit them. */
  if (label != NULL)
    field = gb_proto_wrap (label, strlen (label));
  if (field.wire == GB_PROTO_BYTES)
    letter = label != NULL || letter == 's' ||
                 (member->name == NULL && g_utf8_validate_len ((const char *) field.data, field.size, NULL))
               ? 's'
               : 'y';
  else if (letter == 'f')
    letter = 'd';
  else if (letter == 's' || letter == 'y' || letter == '\0')
    letter = 'i';
  if (sink.fields != NULL)
    add_to_event (sink.fields, name, letter, field);
  else
    add_to_text (sink.text, name, letter, field);
}

static void
add_all (GbProtoSink sink, const char *prefix, const GbProtoType *type, GbProtoField message, guint depth)
{
  char name[MAX_NAME_BYTES];

  GB_PROTO_FOR_EACH (field, message)
    {
      const GbProtoMember *member = gb_proto_type_get_member (type, field.number);

      if (member->name == NULL)
        g_snprintf (name, sizeof name, "%s%sfield_%u", prefix != NULL ? prefix : "",
                    prefix != NULL ? "." : "", field.number);
      else if (prefix != NULL)
        g_snprintf (name, sizeof name, "%s.%s", prefix, member->name);
      add_one (sink, member->name == NULL || prefix != NULL ? name : member->name, member, field, depth);
    }
}

void
gb_proto_sink_add (GbProtoSink sink, const char *name, const GbProtoMember *member, GbProtoField field)
{
  add_one (sink, name, member, field, 0);
}

void
gb_proto_sink_add_all (GbProtoSink sink, const char *prefix, const GbProtoType *type, GbProtoField message)
{
  add_all (sink, prefix, type, message, 0);
}

guint64
gb_proto_list_values (GbEventFields *fields, const GbProtoType *type, const GbProtoField *message)
{
  guint64 shape = message->number;
  guint count = 0;

  if (message->size > MAX_LISTED_BYTES || !gb_event_fields_drop_values (fields))
    return 0;
  GB_PROTO_FOR_EACH (field, gb_proto_wrap (message->data, message->size))
    {
      const GbProtoMember *member = gb_proto_type_get_member (type, field.number);

      if (member->name == NULL || member->type != NULL || member->letter == 'd' || member->letter == 'f' ||
          ++count > MAX_LISTED_FIELDS)
        return 0;
      if (field.wire == GB_PROTO_BYTES)
        gb_event_fields_put_counted (fields, field.data, field.size);
      else
        gb_event_fields_put_number (fields, field.value);
      shape *= 0x9e3779b97f4a7c15;
      shape ^= (shape >> 29) + (field.number << 3 | field.wire);
    }
  return shape;
}
