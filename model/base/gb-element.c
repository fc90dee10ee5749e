#include "model/base/gb-element.h"

#include "model/base/gb-text.h"

GbElement *
gb_element_new (const char *name)
{
  GbElement *element = g_atomic_rc_box_new0 (GbElement);

  element->name = g_strdup (name);
  element->attributes = g_ptr_array_new_with_free_func (g_free);
  element->children = g_ptr_array_new_with_free_func ((GDestroyNotify) gb_element_unref);
  return element;
}

GbElement *
gb_element_derive (const GbElement *source, const char *name)
{
  GbElement *element = gb_element_new (name);

  if (source == NULL)
    return element;
  element->text = g_strdup (source->text);
  for (guint i = 0; i < source->attributes->len; i++)
    g_ptr_array_add (element->attributes, g_strdup (source->attributes->pdata[i]));
  for (guint i = 0; i < source->children->len; i++)
    g_ptr_array_add (element->children, gb_element_ref (source->children->pdata[i]));
  return element;
}

GbElement *
gb_element_ref (GbElement *element)
{
  return element != NULL ? g_atomic_rc_box_acquire (element) : NULL;
}

static void
clear_element (gpointer data)
{
  GbElement *element = data;

  g_free (element->name);
  g_free (element->text);
  g_ptr_array_unref (element->attributes);
  g_ptr_array_unref (element->children);
}

void
gb_element_unref (GbElement *element)
{
  g_atomic_rc_box_release_full (element, clear_element);
}

static guint
find_attribute (const GbElement *element, const char *attribute)
{
  guint at = 0;

  while (at < element->attributes->len && !g_str_equal (element->attributes->pdata[at], attribute))
    at += 2;
  return at;
}

static guint
find_child (const GbElement *element, const char *name)
{
  guint at = 0;

  while (at < element->children->len &&
         !g_str_equal (((GbElement *) element->children->pdata[at])->name, name))
    at++;
  return at;
}

const char *
gb_element_get (const GbElement *element, const char *attribute)
{
  guint at = element != NULL ? find_attribute (element, attribute) : 0;

  return element != NULL && at < element->attributes->len ? element->attributes->pdata[at + 1] : NULL;
}

GbElement *
gb_element_find (const GbElement *element, const char *child_name)
{
  guint at = element != NULL ? find_child (element, child_name) : 0;

  return element != NULL && at < element->children->len ? element->children->pdata[at] : NULL;
}

void
gb_element_set (GbElement *element, const char *attribute, const char *value)
{
  guint at = find_attribute (element, attribute);

  if (at < element->attributes->len && value == NULL)
    g_ptr_array_remove_range (element->attributes, at, 2);
  else if (at < element->attributes->len)
    gb_text_set ((char **) &element->attributes->pdata[at + 1], value);
  else if (value != NULL)
    {
      g_ptr_array_add (element->attributes, g_strdup (attribute));
      g_ptr_array_add (element->attributes, g_strdup (value));
    }
}

void
gb_element_put_child (GbElement *element, GbElement *child)
{
  guint at = find_child (element, child->name);

  if (at < element->children->len)
    g_ptr_array_remove_index (element->children, at);
  g_ptr_array_insert (element->children, (gint) at, child);
}

GbElement *
gb_element_edit_child (GbElement *element, const char *name)
{
  GbElement *child = gb_element_derive (gb_element_find (element, name), name);

  gb_element_put_child (element, child);
  return child;
}

static void
remove_children (GbElement *element, const char *name)
{
  for (guint i = element->children->len; i-- > 0;)
    if (g_str_equal (((GbElement *) element->children->pdata[i])->name, name))
      g_ptr_array_remove_index (element->children, i);
}

GbElement *
gb_element_edit_list (GbElement *element, const char *name, const char *item_name)
{
  GbElement *list = gb_element_edit_child (element, name);

  remove_children (list, item_name);
  return list;
}

const char *
gb_element_get_local_name (const GbElement *element)
{
  const char *colon = strchr (element->name, ':');

  return colon != NULL ? colon + 1 : element->name;
}

gboolean
gb_element_is (const GbElement *element, const char *local_name)
{
  return g_str_equal (gb_element_get_local_name (element), local_name);
}

GbElement *
gb_element_find_local (const GbElement *element, const char *local_name)
{
  for (guint i = 0; element != NULL && i < element->children->len; i++)
    if (gb_element_is (element->children->pdata[i], local_name))
      return element->children->pdata[i];
  return NULL;
}
