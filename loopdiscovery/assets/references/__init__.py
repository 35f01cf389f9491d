"""From a link, an import or a mention to the file that it means."""
