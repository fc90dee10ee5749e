#include "model/definitions/gb-definition-reader.h"

#include "model/base/gb-guid.h"
#include "model/base/gb-suggestion.h"
#include "model/base/gb-text.h"
#include "model/sql/gb-sql-names.h"

#define MAX_TEXT_BYTES 2000
#define MAX_NAME_CHARACTERS 60
#define MAX_LIST_ITEMS 100

void
gb_reader_fail (GbReader *reader, const GbElement *element, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);

  g_autofree char *cause = g_strdup_vprintf (format, arguments);

  va_end (arguments);
  if (reader->error == NULL)
    gb_definition_fail (reader->definition, element->line, &reader->error, "%s", cause);
}

gpointer
gb_reader_keep (GbReader *reader, gpointer block)
{
  g_ptr_array_add (reader->definition->memory, block);
  return block;
}

static void
allow (GbReader *reader, const GbElement *place, const char *parent, const char *name,
       const char *const *names)
{
  if (reader->error != NULL || g_strv_contains (names, name) || g_str_has_prefix (name, "xsi:"))
    return;
  g_autofree char *suggestion = gb_suggestion_write (name, names, NULL);

  if (*names == NULL)
    gb_reader_fail (reader, place, _ ("%s cannot have “%s”"), parent, name);
  else
    gb_reader_fail (reader, place, _ ("%s cannot have “%s”; %s"), parent, name, suggestion);
}

void
gb_reader_allow (GbReader *reader, const GbElement *element, const char *const *attributes,
                 const char *const *children)
{
  for (guint i = 0; i < element->attributes->len; i += 2)
    allow (reader, element, element->name, element->attributes->pdata[i], attributes);
  for (guint i = 0; i < element->children->len; i++)
    {
      const GbElement *child = element->children->pdata[i];

      allow (reader, child, element->name, child->name, children);
    }
  if (element->text != NULL && !g_str_equal (element->name, "Sql"))
    gb_reader_fail (reader, element, _ ("%s cannot hold text; write its values as attributes"),
                    element->name);
}

guint
gb_reader_count (GbReader *reader, const GbElement *element, const char *name, guint most)
{
  guint count = 0;

  for (guint i = 0; i < element->children->len; i++)
    if (gb_element_is (element->children->pdata[i], name) && ++count == most + 1)
      gb_reader_fail (reader, element->children->pdata[i], _ ("%s may have at most %u of %s"), element->name,
                      most, name);
  return count;
}

/* Nearly every text is, and all the built-in definitions are read at each start. */
static gboolean
is_tidy (const char *text)
{
  for (const char *at = text; *at != '\0'; at++)
    if (!g_ascii_isgraph (*at) && (*at != ' ' || at == text || !g_ascii_isgraph (at[1])))
      return FALSE;
  return *text != '\0';
}

const char *
gb_reader_get_text (GbReader *reader, const GbElement *element, const char *attribute, const char *otherwise)
{
  const char *typed = gb_element_get (element, attribute);

  if (typed != NULL && strlen (typed) > MAX_TEXT_BYTES)
    gb_reader_fail (reader, element, _ ("%s may have at most %d bytes"), attribute, MAX_TEXT_BYTES);
  if (typed == NULL || reader->error != NULL)
    return otherwise;
  if (is_tidy (typed))
    return typed;

  g_autoptr (GString) words = g_string_new (NULL);
  GString *text = g_string_new (NULL);

  for (const char *at = typed; *at != '\0'; at = g_utf8_next_char (at))
    if (!g_unichar_isspace (g_utf8_get_char (at)))
      g_string_append_unichar (words, g_utf8_get_char (at));
    else if (words->len > 0 && words->str[words->len - 1] != ' ')
      g_string_append_c (words, ' ');
  gb_text_append_printable (text, g_strchomp (words->str));

  const char *kept = gb_reader_keep (reader, g_string_free (text, FALSE));

  return *kept != '\0' ? kept : otherwise;
}

const char *
gb_reader_require (GbReader *reader, const GbElement *element, const char *attribute)
{
  const char *text = gb_reader_get_text (reader, element, attribute, "");

  if (*text == '\0')
    gb_reader_fail (reader, element, _ ("%s needs “%s”"), element->name, attribute);
  return text;
}

const char *
gb_reader_get_name (GbReader *reader, const GbElement *element)
{
  const char *name = gb_reader_require (reader, element, "Name");
  g_autofree char *in_sql = gb_sql_name_for (name);

  /* A filter writes a column as [name], and a preset lists columns with commas. */
  if (*in_sql == '\0' || strpbrk (name, "[],") != NULL || g_utf8_strlen (name, -1) > MAX_NAME_CHARACTERS)
    gb_reader_fail (reader, element,
                    _ ("a name needs a letter from A to Z or a digit, and may have no comma, no square "
                       "bracket and at most %d characters"),
                    MAX_NAME_CHARACTERS);
  return name;
}

const char *
gb_reader_get_guid (GbReader *reader, const GbElement *element, const char *name)
{
  const char *typed = gb_reader_get_text (reader, element, "Guid", NULL);
  GbGuid guid = { 0 };

  if (typed == NULL)
    return gb_reader_keep (reader, gb_guid_make_for_name (name));
  if (!gb_guid_parse (typed, &guid))
    gb_reader_fail (reader, element, _ ("“%s” is no GUID"), typed);
  return gb_guid_format (&guid, gb_reader_keep (reader, g_malloc (GB_GUID_TEXT_SIZE)));
}

int
gb_reader_choose (GbReader *reader, const GbElement *element, const char *attribute,
                  const char *const *choices)
{
  const char *typed = gb_reader_get_text (reader, element, attribute, NULL);

  if (typed == NULL)
    return -1;
  for (int i = 0; choices[i] != NULL; i++)
    if (gb_text_names_match (choices[i], typed))
      return i;

  g_autofree char *all = g_strjoinv (", ", (char **) choices);

  gb_reader_fail (reader, element, _ ("%s cannot be “%s”, but only one of: %s"), attribute, typed, all);
  return -1;
}

gboolean
gb_reader_get_flag (GbReader *reader, const GbElement *element, const char *attribute)
{
  return gb_reader_choose (reader, element, attribute, GB_NAMES ("true", "false")) == 0;
}

const char *const *
gb_reader_get_list (GbReader *reader, const GbElement *element, const char *attribute)
{
  char **items =
    gb_reader_keep (reader, g_strsplit (gb_reader_get_text (reader, element, attribute, ""), ",", -1));

  for (guint i = 0; items[i] != NULL; i++)
    if (*g_strstrip ((char *) gb_reader_keep (reader, items[i])) == '\0' || i == MAX_LIST_ITEMS)
      gb_reader_fail (reader, element, _ ("%s needs a list of at most %d items, with one comma between them"),
                      attribute, MAX_LIST_ITEMS);
  return (const char *const *) items;
}

static gboolean
parse_number (char *text, GbInt128 *number)
{
  const gboolean is_negative = *g_strstrip (text) == '-';
  const char *digits = text + is_negative;
  const gboolean is_hex = g_ascii_strncasecmp (digits, "0x", 2) == 0;
  guint64 value = 0;
  const gboolean is_number =
    g_ascii_string_to_unsigned (is_hex ? digits + 2 : digits, is_hex ? 16 : 10, 0, G_MAXUINT64, &value, NULL);

  *number = is_negative ? -(GbInt128) value : value;
  return is_number;
}

GbNumberSet
gb_reader_get_numbers (GbReader *reader, const GbElement *element, const char *attribute, gboolean is_strict)
{
  const char *const *items = gb_reader_get_list (reader, element, attribute);
  GbInt128 *ends =
    gb_reader_keep (reader, g_new0 (GbInt128, 2 * (gsize) g_strv_length ((char **) items) + 2));
  GbNumberSet set = { ends };

  for (; *items != NULL && reader->error == NULL; items++)
    {
      g_autofree char *first = g_strdup (*items);
      char *hyphen = strchr (first + 1, '-');

      if (hyphen != NULL)
        *hyphen = '\0';
      if (parse_number (first, &ends[0]) && parse_number (hyphen != NULL ? hyphen + 1 : first, &ends[1]) &&
          ends[0] <= ends[1])
        {
          ends += 2;
          set.n_ranges++;
        }
      else if (is_strict)
        gb_reader_fail (reader, element,
                        _ ("%s needs whole numbers or ranges, such as 7, 0x10 or 1-4, not “%s”"), attribute,
                        *items);
    }
  return set;
}
