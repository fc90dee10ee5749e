#include "model/profile/gb-attributes.h"

#include <glib/gi18n.h>
#include <math.h>

#include "model/base/gb-error.h"
#include "model/base/gb-text.h"

#define TEXT_OF(record, attribute) G_STRUCT_MEMBER (char *, record, (attribute)->offset)
#define NUMBER_OF(record, attribute) G_STRUCT_MEMBER (gint32, record, (attribute)->offset)

static gboolean
parse (const GbAttribute *attribute, const char *written, gint32 *number)
{
  g_autofree char *text = g_strstrip (g_strdup (written != NULL ? written : ""));
  char *end;

  *number = attribute->when_absent;
  if (*text == '\0')
    return TRUE;
  if (attribute->kind == GB_ATTRIBUTE_BOOLEAN)
    {
      *number = g_ascii_strcasecmp (text, "true") == 0 || g_str_equal (text, "1");
      return *number || g_ascii_strcasecmp (text, "false") == 0 || g_str_equal (text, "0");
    }
  if (attribute->choices != NULL)
    {
      for (gint32 i = 0; attribute->choices[i] != NULL; i++)
        if (g_ascii_strcasecmp (text, attribute->choices[i]) == 0)
          *number = i;
      return TRUE;
    }

  /* WPA writes sizes with fractions, and NaN for an automatic one. */
  double real = g_ascii_strtod (text, &end);

  if (!isnan (real))
    *number = (gint32) CLAMP (round (real), G_MININT32, G_MAXINT32);
  return *end == '\0';
}

gboolean
gb_attributes_read (const GbAttribute *attributes, const GbElement *element, gpointer record, GError **error)
{
  for (const GbAttribute *attribute = attributes; attribute->name != NULL; attribute++)
    {
      const char *text = gb_element_get (element, attribute->name);

      if (attribute->kind == GB_ATTRIBUTE_TEXT)
        gb_text_set (&TEXT_OF (record, attribute), gb_text_is_empty (text) ? NULL : text);
      else if (attribute->kind == GB_ATTRIBUTE_OWN_CHOICE)
        {
          gint32 number;

          if (parse (attribute, text, &number) && number != 0)
            NUMBER_OF (record, attribute) = number;
        }
      else if (!parse (attribute, text, &NUMBER_OF (record, attribute)))
        {
          g_set_error (error, GB_ERROR, GB_ERROR_PROFILE,
                       attribute->kind == GB_ATTRIBUTE_BOOLEAN
                         ? _ ("line %u: %s must be true or false, not “%s”")
                         : _ ("line %u: %s must be a number, not “%s”"),
                       element->line, attribute->name, text);
          return FALSE;
        }
    }
  return TRUE;
}

static gboolean
texts_equal (const char *a, const char *b)
{
  return g_str_equal (a != NULL ? a : "", b != NULL ? b : "");
}

static void
write_number (const GbAttribute *attribute, GbElement *element, gint32 number)
{
  g_autofree char *digits = g_strdup_printf ("%d", number);
  const char *text = attribute->choices != NULL                ? attribute->choices[number]
                     : attribute->kind == GB_ATTRIBUTE_INTEGER ? digits
                     : number                                  ? "true"
                                                               : "false";

  gb_element_set (element, attribute->name, *text != '\0' ? text : NULL);
}

void
gb_attributes_write (const GbAttribute *attributes, GbElement *element, gconstpointer record)
{
  for (const GbAttribute *attribute = attributes; attribute->name != NULL; attribute++)
    {
      const char *text = gb_element_get (element, attribute->name);
      gint32 number;

      if (attribute->kind == GB_ATTRIBUTE_TEXT)
        {
          if (!texts_equal (text, TEXT_OF (record, attribute)))
            gb_element_set (element, attribute->name, TEXT_OF (record, attribute));
        }
      else if (!parse (attribute, text, &number) || number != NUMBER_OF (record, attribute))
        write_number (attribute, element, NUMBER_OF (record, attribute));
    }
}

void
gb_attributes_duplicate (const GbAttribute *attributes, gpointer record)
{
  for (const GbAttribute *attribute = attributes; attribute->name != NULL; attribute++)
    if (attribute->kind == GB_ATTRIBUTE_TEXT)
      TEXT_OF (record, attribute) = g_strdup (TEXT_OF (record, attribute));
}

void
gb_attributes_clear (const GbAttribute *attributes, gpointer record)
{
  for (const GbAttribute *attribute = attributes; attribute->name != NULL; attribute++)
    if (attribute->kind == GB_ATTRIBUTE_TEXT)
      gb_text_set (&TEXT_OF (record, attribute), NULL);
}

gboolean
gb_attributes_equal (const GbAttribute *attributes, gconstpointer a, gconstpointer b)
{
  for (const GbAttribute *attribute = attributes; attribute->name != NULL; attribute++)
    if (attribute->kind == GB_ATTRIBUTE_TEXT ? !texts_equal (TEXT_OF (a, attribute), TEXT_OF (b, attribute))
                                             : NUMBER_OF (a, attribute) != NUMBER_OF (b, attribute))
      return FALSE;
  return TRUE;
}
