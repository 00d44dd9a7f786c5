select * from (values ('PL','Personal loan',false),('AU','Auto loan',true),('HI','Home improvement loan',true),('WC','Working capital loan',false)) t(product_cd, product_nm, is_secured)
