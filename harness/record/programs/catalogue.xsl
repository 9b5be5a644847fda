<?xml version="1.0"?>
<!-- From the catalogue of books.sh to XSL-FO: a chapter for each shelf, sorted by title. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
                xmlns:fo="http://www.w3.org/1999/XSL/Format">
  <xsl:key name="shelf" match="book" use="@shelf"/>
  <xsl:template match="/catalogue">
    <fo:root>
      <fo:layout-master-set>
        <fo:simple-page-master master-name="page" margin="2cm"><fo:region-body/></fo:simple-page-master>
      </fo:layout-master-set>
      <xsl:for-each select="book[generate-id() = generate-id(key('shelf', @shelf)[1])]">
        <xsl:sort select="@shelf" data-type="number"/>
        <fo:page-sequence master-reference="page">
          <fo:flow flow-name="xsl-region-body">
            <xsl:for-each select="key('shelf', @shelf)">
              <xsl:sort select="title"/>
              <fo:block font-weight="bold" keep-with-next="always">
                <xsl:value-of select="concat(translate(title, 'aeiou', 'AEIOU'), ' (', @year, ')')"/>
              </fo:block>
              <fo:block text-align="justify"><xsl:value-of select="normalize-space(blurb)"/></fo:block>
            </xsl:for-each>
          </fo:flow>
        </fo:page-sequence>
      </xsl:for-each>
    </fo:root>
  </xsl:template>
</xsl:stylesheet>
