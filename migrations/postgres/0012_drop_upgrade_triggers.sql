-- Servers write a seat's kind and status, and a name's skeleton, themselves.
DROP TRIGGER seat_added ON seats;
DROP FUNCTION fill_seat;
DROP TRIGGER renamed ON players;
DROP FUNCTION clear_name_skeleton;
