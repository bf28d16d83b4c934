-- The games of a week or a month are read from the lists of its days.
DELETE FROM spans WHERE list LIKE '%/w____-__-__/g' OR list LIKE '%/m____-__-__/g';
DELETE FROM ranks WHERE list LIKE '%/w____-__-__/g' OR list LIKE '%/m____-__-__/g';
